/* The inner loops of a batch of games. `_kernel/batch.py` has the layout.
 *
 * A batch is thousands of small boards, so what counts is the time to start and end a loop, and the
 * branches that are mispredicted. `neighbours.h` and `field.pxd` are for one board of any size.
 */
#ifndef DEMINER_BATCH_H
#define DEMINER_BATCH_H

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

enum { BATCH_HIDDEN = -1, BATCH_MINE = 9 };

#if defined(__GNUC__)
#define prefetch(address) __builtin_prefetch(address)
#else
#define prefetch(address) ((void)0)
#endif

/* Writes each cell's number, or MINE, in one pass over the grid as a single row. `width + 1` zeros
   lie before and after `mask`. `joined[k]` is 0xff if cells k - 1 and k share a row, and else 0. */
DEMINER_VECTORISED
static void number_cells(const uint8_t *mask, const uint8_t *joined, ptrdiff_t size,
                         ptrdiff_t width, int8_t *DEMINER_RESTRICT numbers) {
    const uint8_t *above = mask - width, *below = mask + width;
    for (ptrdiff_t k = 0; k < size; k++) {
        const uint8_t left = (above[k - 1] + mask[k - 1] + below[k - 1]) & joined[k];
        const uint8_t right = (above[k + 1] + mask[k + 1] + below[k + 1]) & joined[k + 1];
        const uint8_t number = left + above[k] + below[k] + right;
        numbers[k] = mask[k] ? BATCH_MINE : number;
    }
}

/* Not `restrict`: gcc would split off a memcpy, and the cells would be read from memory twice. */
DEMINER_VECTORISED
static void show_cells(const int8_t *cells, ptrdiff_t size, int8_t *copy, int8_t *covered) {
    for (ptrdiff_t k = 0; k < size; k++) {
        const int8_t value = cells[k];
        copy[k] = value;
        covered[k] = value == BATCH_HIDDEN;
    }
}

/* The longest side of a grid whose rows are flooded as words, and the bytes that are read, and
   written back, from the start of each row. */
enum { ROW_BITS = 32 };

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
#include <immintrin.h>

static inline int can_flood_by_rows(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
}

/* The runs of ones in `allowed` that hold a seed: up by a carry, down by doubling steps. */
static inline uint32_t seeded_runs(uint32_t seeds, uint32_t allowed) {
    uint32_t runs = seeds | (allowed & ~(allowed + seeds));
    for (int step = 1; step < ROW_BITS; step *= 2) {
        runs |= allowed & runs >> step;
        allowed &= allowed >> step;
    }
    return runs;
}

/* Opens the opening of a covered 0, and returns how many cells that was. */
__attribute__((target("avx2,popcnt"))) static int32_t flood_by_rows(
    int8_t *cells, const int8_t *numbers, int height, int width, int first_row, int first_col) {
#define LOAD(grid, row) _mm256_loadu_si256((const __m256i *)((grid) + (row) * width))
    const uint32_t in_row = 0xffffffffu >> (ROW_BITS - width);
    const __m256i hidden = _mm256_set1_epi8(BATCH_HIDDEN);
    /* Row r is at r + 1, between two empty rows. A blank is a covered 0 that is not flooded yet. */
    uint32_t blank[ROW_BITS + 2], touched[ROW_BITS + 2] = {0};
    uint64_t waiting = (uint64_t)2 << first_row, flooded = 0; /* sets of rows */
    blank[0] = blank[height + 1] = 0;
    for (int row = 0; row < height; row++) {
        /* HIDDEN is all ones, and no other cell is: this leaves all ones on a covered 0 alone. */
        const __m256i both = _mm256_andnot_si256(LOAD(numbers, row), LOAD(cells, row));
        blank[row + 1] = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(both, hidden)) & in_row;
    }
    touched[first_row + 1] = 1u << first_col;
    while (waiting) {
        const int at = lowest_bit(waiting);
        const uint32_t runs = seeded_runs(touched[at] & blank[at], blank[at]);
        const uint32_t near = runs << 1 | runs | runs >> 1;
        const uint64_t beside = ((near & blank[at - 1]) != 0) | ((near & blank[at + 1]) != 0) << 2;
        blank[at] &= ~runs;
        touched[at - 1] |= near, touched[at] |= near, touched[at + 1] |= near;
        waiting = (waiting & (waiting - 1)) | beside << (at - 1);
        flooded |= (uint64_t)7 << (at - 1);
    }

    const __m256i byte_of = _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202,
                                               0x0303030303030303);
    const __m256i bit_of = _mm256_set1_epi64x((long long)0x8040201008040201u);
    int32_t opened = 0;
    for (flooded = flooded >> 1 & 0xffffffffu >> (ROW_BITS - height); flooded;
         flooded &= flooded - 1) {
        const int row = lowest_bit(flooded);
        const __m256i bits = _mm256_set1_epi32((int)(touched[row + 1] & in_row));
        const __m256i own = _mm256_and_si256(_mm256_shuffle_epi8(bits, byte_of), bit_of);
        const __m256i before = LOAD(cells, row);
        const __m256i opens = _mm256_and_si256(_mm256_cmpeq_epi8(own, bit_of),
                                               _mm256_cmpeq_epi8(before, hidden));
        _mm256_storeu_si256((__m256i *)(cells + row * width),
                            _mm256_blendv_epi8(before, LOAD(numbers, row), opens));
        opened += __builtin_popcount((uint32_t)_mm256_movemask_epi8(opens));
    }
    return opened;
#undef LOAD
}
#else
#define can_flood_by_rows() 0
#define flood_by_rows(cells, numbers, height, width, first_row, first_col) 0
#endif

#endif
