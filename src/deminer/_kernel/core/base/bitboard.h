/* A set of the cells of a small board, one bit a cell, in two AVX2 registers.
 *
 * Column c is bit c + 1 of its row, so that the border has a bit on either side. The even rows lie
 * in one register and the odd rows in the other: the rows beside a half are then the other half.
 */
#ifndef DEMINER_BITBOARD_H
#define DEMINER_BITBOARD_H

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>

#define BITBOARD_TARGET __attribute__((target("avx2,popcnt")))
#define BITBOARD_INLINE static inline __attribute__((always_inline)) BITBOARD_TARGET

/* The compiler writes these loops out, so that every step across the board is a constant. */
#define EACH(k, first, last) _Pragma("GCC unroll 9") for (int k = (first); k <= (last); k++)
#define EACH_HALF(half) EACH(half, 0, 1)
#define EACH_STEP(down, right, reach) EACH(down, -(reach), reach) EACH(right, -(reach), reach)

enum { BITBOARD_HEIGHT = 16, BITBOARD_WIDTH = 30 };

typedef uint32_t Rows __attribute__((vector_size(32)));
typedef int8_t Bytes __attribute__((vector_size(32), aligned(1), may_alias)); /* one row's */

typedef struct {
    Rows half[2];
} Bitboard;

typedef struct { /* a number from 0 to 15 on each cell of a half, in binary */
    Rows digit[4];
} Numbers;

typedef struct { /* of a plane of bytes, whose border is two cells deep */
    ptrdiff_t height, width, stride;
} Shape;

static inline Shape shape_of(int height, int width) { return (Shape){height, width, width + 2}; }

BITBOARD_INLINE int is_empty(Bitboard set) {
    const __m256i all = (__m256i)(set.half[0] | set.half[1]);
    return _mm256_testz_si256(all, all);
}

/* The cells of a half that have a cell of the set so far down and right, by at most 2. */
BITBOARD_INLINE Rows look(Bitboard set, int half, int down, int right) {
    __m256i rows = (__m256i)set.half[(half + down) & 1];
    if (half + down < 0) { /* Each word moves to the next place, or else to the one before. */
        rows = _mm256_alignr_epi8(rows, _mm256_permute2x128_si256(rows, rows, 0x08), 12);
    } else if (half + down > 1) {
        rows = _mm256_alignr_epi8(_mm256_permute2x128_si256(rows, rows, 0x81), rows, 4);
    }
    return right < 0 ? (Rows)rows << -right : (Rows)rows >> right;
}

/* The cells of a half that are in the set or beside it. */
BITBOARD_INLINE Rows widened(Bitboard set, int half) {
    const Rows column = set.half[0] | set.half[1] | look(set, half, half ? 1 : -1, 0);
    return column << 1 | column | column >> 1;
}

/* A full adder on each cell. */
BITBOARD_INLINE Rows add_bits(Rows a, Rows b, Rows c, Rows *carry) {
    *carry = (a & b) | (c & (a ^ b));
    return a ^ b ^ c;
}

/* How many cells of the set lie in the 3x3 block round each cell of a half. */
BITBOARD_INLINE Numbers count_in_blocks(Bitboard set, int half) {
    Rows twos, carry, fours;
    const Rows ones = add_bits(set.half[0], set.half[1], look(set, half, half ? 1 : -1, 0), &twos);
    const Rows units = add_bits(ones << 1, ones, ones >> 1, &carry);
    twos = add_bits(twos << 1, twos, twos >> 1, &fours);
    return (Numbers){{units, twos ^ carry, fours ^ (twos & carry), fours & twos & carry}};
}

/* Both wrap round at 16. */
BITBOARD_INLINE Numbers numbers_plus(Numbers a, Numbers b) {
    Rows carry = {0};
    EACH(k, 0, 3) a.digit[k] = add_bits(a.digit[k], b.digit[k], carry, &carry);
    return a;
}

BITBOARD_INLINE Numbers numbers_minus(Numbers a, Numbers b) {
    Rows borrow = {0};
    EACH(k, 0, 3) a.digit[k] = ~add_bits(~a.digit[k], b.digit[k], borrow, &borrow);
    return a;
}

BITBOARD_INLINE Rows where_equal(Numbers a, Numbers b) {
    Rows differ = {0};
    EACH(k, 0, 3) differ |= a.digit[k] ^ b.digit[k];
    return ~differ;
}

BITBOARD_INLINE Rows where_value(Numbers numbers, int value) {
    Rows same = ~(Rows){0};
    EACH(k, 0, 3) same &= value >> k & 1 ? numbers.digit[k] : ~numbers.digit[k];
    return same;
}

/* ---- To and from planes of bytes ---- */

/* A row of a plane, from the border on its left. On a narrow board it runs into the next. */
BITBOARD_INLINE Bytes *row_in(const void *plane, Shape shape, ptrdiff_t row) {
    return (Bytes *)((const int8_t *)plane + (row + 2) * shape.stride + 1);
}

/* Set k gets the cells whose byte has bit `first_bit + k`. */
BITBOARD_INLINE void read_bits(const void *plane, Shape shape, int first_bit, int count,
                               Bitboard *sets) {
    const uint32_t columns = (2u << shape.width) - 2;
    uint32_t words[4][2][BITBOARD_HEIGHT / 2];
    EACH(k, 0, count - 1) EACH_HALF(half) *(Bytes *)words[k][half] = (Bytes){0};
    for (ptrdiff_t row = 0; row < shape.height; row++) {
        const Rows bytes = (Rows)*row_in(plane, shape, row);
        EACH(k, 0, count - 1) {
            const Rows on_top = bytes << (7 - first_bit - k);
            words[k][row & 1][row >> 1] = _mm256_movemask_epi8((__m256i)on_top);
        }
    }
    EACH(k, 0, count - 1) EACH_HALF(half) {
        sets[k].half[half] = (Rows)*(Bytes *)words[k][half] & columns;
    }
}

/* The rows in their order, as BITBOARD_HEIGHT words. */
BITBOARD_INLINE void list_rows(Bitboard set, uint32_t *words) {
    const __m256i low = _mm256_unpacklo_epi32((__m256i)set.half[0], (__m256i)set.half[1]);
    const __m256i high = _mm256_unpackhi_epi32((__m256i)set.half[0], (__m256i)set.half[1]);
    _mm256_storeu_si256((__m256i *)words, _mm256_permute2x128_si256(low, high, 0x20));
    _mm256_storeu_si256((__m256i *)words + 1, _mm256_permute2x128_si256(low, high, 0x31));
}

/* -1 for each bit that is set, and 0 for each other. */
BITBOARD_INLINE Bytes bytes_of(uint32_t word) {
    const int64_t eight = 0x0101010101010101;
    const __m256i byte_of = _mm256_setr_epi64x(0, eight, 2 * eight, 3 * eight);
    const Bytes bit_of = (Bytes)_mm256_set1_epi64x((int64_t)0x8040201008040201u);
    return ((Bytes)_mm256_shuffle_epi8(_mm256_set1_epi32((int)word), byte_of) & bit_of) == bit_of;
}

BITBOARD_INLINE int cells_in(Bitboard set) {
    int count = 0;
    EACH_HALF(half) EACH(k, 0, 3) count += __builtin_popcountll(((__m256i)set.half[half])[k]);
    return count;
}

/* The index in a plane of the first cell in a row's word. */
static inline int32_t first_in_row(uint32_t word, int row, Shape shape) {
    return (int32_t)((row + 2) * shape.stride + 1 + __builtin_ctz(word));
}

/* That of the set's first cell, or 0. */
BITBOARD_INLINE int first_cell(Bitboard set, Shape shape) {
    uint32_t words[BITBOARD_HEIGHT];
    if (is_empty(set)) return 0;
    list_rows(set, words);
    int row = 0;
    while (!words[row]) row++;
    return first_in_row(words[row], row, shape);
}

/* Writes those of all its cells, in reading order, and returns how many. */
BITBOARD_INLINE int list_cells(Bitboard set, Shape shape, int32_t *cells) {
    uint32_t words[BITBOARD_HEIGHT], rows = 0;
    const int count = cells_in(set);
    list_rows(set, words);
    EACH(k, 0, 1) rows |= _mm256_movemask_ps((__m256)((Rows)((Bytes *)words)[k] != 0)) << 8 * k;
    for (int index = 0; index < count; index++) { /* One loop is mispredicted only once. */
        const int row = __builtin_ctz(rows);
        cells[index] = first_in_row(words[row], row, shape);
        words[row] &= words[row] - 1;
        rows &= rows - (words[row] == 0);
    }
    return count;
}

#endif
