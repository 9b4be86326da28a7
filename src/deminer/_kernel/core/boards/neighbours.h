/* Counts the mines around each cell.

   The rows between the first and the last are taken as one long row, so that narrow boards fill
   the vector units too. That wraps around at the sides, which are then counted again.

   Each function returns the OR of the mask's bytes that it read, to check them in passing. */
#ifndef DEMINER_NEIGHBOURS_H
#define DEMINER_NEIGHBOURS_H

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

/* A row, or several, and how far away the rows above and below lie: 0 where there is none. */
typedef struct {
    const uint8_t *mask;
    uint8_t *out;
    ptrdiff_t up, down;
} Band;

/* The cells from `begin` to `end`, each with a cell on either side. The compiler vectorises it. */
static inline uint8_t count_between(Band band, ptrdiff_t begin, ptrdiff_t end) {
    const uint8_t *here = band.mask, *above = here - band.up, *below = here + band.down;
    const uint8_t has_above = band.up ? 0xff : 0, has_below = band.down ? 0xff : 0;
    uint8_t *DEMINER_RESTRICT out = band.out;
    uint8_t seen = 0;
    ptrdiff_t k;
    for (k = begin; k < end; k++) {
        seen |= here[k];
        out[k] = (uint8_t)(((above[k - 1] + above[k] + above[k + 1]) & has_above) +
                           ((below[k - 1] + below[k] + below[k + 1]) & has_below) +
                           here[k - 1] + here[k + 1]);
    }
    return seen;
}

/* Cell k at a side of the board, whose only neighbour in its row is `inward` away, if not 0. */
static inline uint8_t count_side(Band band, ptrdiff_t k, ptrdiff_t inward) {
    const uint8_t *here = band.mask + k;
    const int column = (band.up ? here[-band.up] : 0) + (band.down ? here[band.down] : 0);
    const int next = (band.up ? here[inward - band.up] : 0) + here[inward] +
                     (band.down ? here[inward + band.down] : 0);
    band.out[k] = (uint8_t)(column + (inward ? next : 0));
    return *here;
}

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
#include <immintrin.h>

/* Loads limit `count_between`. Here a column is summed once, and shifted in registers to serve
   the cells beside it. Counts the first `length` cells, a multiple of 32, and reads 32 more. */
__attribute__((target("avx2"))) static uint8_t count_with_avx2(Band band, ptrdiff_t length) {
#define LOAD(k) _mm256_loadu_si256((const __m256i *)(band.mask + (k)))
    __m256i seen = LOAD(0), behind = _mm256_setzero_si256();
    __m256i outer = _mm256_add_epi8(LOAD(-band.up), LOAD(band.down));
    __m256i columns = _mm256_add_epi8(outer, seen);
    ptrdiff_t k;
    behind = _mm256_permute2x128_si256(behind, columns, 0x21);
    for (k = 32; k <= length; k += 32) {
        const __m256i next = LOAD(k);
        const __m256i next_outer = _mm256_add_epi8(LOAD(k - band.up), LOAD(k + band.down));
        const __m256i next_columns = _mm256_add_epi8(next_outer, next);
        /* Shifts stay within 16 bytes, so each half needs the half behind it and the one ahead. */
        const __m256i ahead = _mm256_permute2x128_si256(columns, next_columns, 0x21);
        const __m256i beside = _mm256_add_epi8(_mm256_alignr_epi8(columns, behind, 15),
                                               _mm256_alignr_epi8(ahead, columns, 1));
        _mm256_storeu_si256((__m256i *)(band.out + k - 32), _mm256_add_epi8(outer, beside));
        seen = _mm256_or_si256(seen, next);
        behind = ahead, outer = next_outer, columns = next_columns;
    }
    return _mm256_testz_si256(seen, _mm256_set1_epi8(~1)) ? 1 : 0xff;
#undef LOAD
}
#define NEIGHBOURS_AVX2
#endif

static inline uint8_t count_band(Band band, ptrdiff_t rows, ptrdiff_t width) {
    const ptrdiff_t size = rows * width, inward = width > 1;
    ptrdiff_t done = 1, k;
    uint8_t seen = 0;
#ifdef NEIGHBOURS_AVX2
    if (size >= 64 && band.up && band.down && __builtin_cpu_supports("avx2")) {
        done = size / 32 * 32 - 32;
        seen = count_with_avx2(band, done);
    }
#endif
    seen |= count_between(band, done, size - 1);
    for (k = 0; k < size; k += width) {
        seen |= count_side(band, k, inward);
        seen |= count_side(band, k + width - 1, -inward);
    }
    return seen;
}

/* Fills `out` from a height x width mask. Returns 0 if the mask holds a byte above 1. */
static inline int count_all(const uint8_t *mask, uint8_t *out, ptrdiff_t height, ptrdiff_t width) {
    const ptrdiff_t last = (height - 1) * width;
    const Band top = {mask, out, 0, height > 1 ? width : 0};
    const Band middle = {mask + width, out + width, width, width};
    const Band bottom = {mask + last, out + last, width, 0};
    uint8_t seen = count_band(top, 1, width);
    if (height > 2) seen |= count_band(middle, height - 2, width);
    if (height > 1) seen |= count_band(bottom, 1, width);
    return seen <= 1;
}

#endif
