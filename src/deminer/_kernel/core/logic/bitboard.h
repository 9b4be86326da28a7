/* A set of the cells of a tile, one bit a cell and one lane a row.
 *
 * The rows are dealt out to the vectors in turn, as in Farrar's striped layout. The rows below
 * those of one vector are then simply the next vector, and only the last has to move its lanes.
 */
#ifndef DEMINER_BITBOARD_H
#define DEMINER_BITBOARD_H

#include "logic/tiling.h"
#include "simd/vector.h"

enum { STRIPES = TILE_ROWS / VECTOR_LANES };

/* The compiler writes these loops out, so that every step across the board is a constant. */
#define EACH(k, first, last) DEMINER_UNROLL for (int k = (first); k <= (last); k++)
#define EACH_STRIPE(s) EACH(s, 0, STRIPES - 1)

typedef struct {
    Vector stripe[STRIPES];
} Bitboard;

typedef struct { /* a number from 0 to 15 on each cell of a stripe, in binary */
    Vector digit[4];
} Numbers;

DEMINER_INLINE int is_empty(const Bitboard *set) {
    Vector any = {0};
    EACH_STRIPE(s) any |= set->stripe[s];
    return is_zero(any);
}

/* The cells of a stripe that have a cell of the set so far down and right. */
DEMINER_INLINE Vector look(const Bitboard *set, int s, int down, int right) {
    if (0 <= s + down && s + down < STRIPES) return shift_lanes(set->stripe[s + down], right);
    const int row = TILE_ROWS + s + down, lanes = row / STRIPES - VECTOR_LANES;
    Vector rows = set->stripe[row % STRIPES];
    EACH(k, 1, lanes) rows = next_lanes(rows);
    EACH(k, 1, -lanes) rows = previous_lanes(rows);
    return shift_lanes(rows, right);
}

DEMINER_INLINE Vector widen_rows(Vector cells) {
    return shift_lanes(cells, -1) | cells | shift_lanes(cells, 1);
}

/* Two stripes share the work on the pair of them, here and in `add_down_columns`. */
DEMINER_INLINE Vector widen_columns(const Bitboard *set, int s) {
    return set->stripe[s & ~1] | set->stripe[s | 1] | look(set, s, s & 1 ? 1 : -1, 0);
}

/* The cells of a stripe that are in the set or beside it. */
DEMINER_INLINE Vector widened(const Bitboard *set, int s) {
    return widen_rows(widen_columns(set, s));
}

/* A full adder on each cell. */
DEMINER_INLINE Vector add_bits(Vector a, Vector b, Vector c, Vector *carry) {
    *carry = (a & b) | (c & (a ^ b));
    return a ^ b ^ c;
}

DEMINER_INLINE Vector add_along_rows(Vector bits, Vector *carry) {
    return add_bits(shift_lanes(bits, -1), bits, shift_lanes(bits, 1), carry);
}

DEMINER_INLINE Vector add_down_columns(const Bitboard *set, int s, Vector *carry) {
    const Vector third = look(set, s, s & 1 ? 1 : -1, 0);
    return add_bits(set->stripe[s & ~1], set->stripe[s | 1], third, carry);
}

/* How many cells of the set lie in the 3x3 block round each cell of a stripe. */
DEMINER_INLINE Numbers count_in_blocks(const Bitboard *set, int s) {
    Vector twos, carry, fours;
    const Vector units = add_along_rows(add_down_columns(set, s, &twos), &carry);
    twos = add_along_rows(twos, &fours);
    return (Numbers){{units, twos ^ carry, fours ^ (twos & carry), fours & twos & carry}};
}

/* It wraps round at 16. */
DEMINER_INLINE Numbers numbers_minus(Numbers a, Numbers b) {
    Vector borrow = {0};
    EACH(k, 0, 3) a.digit[k] = ~add_bits(~a.digit[k], b.digit[k], borrow, &borrow);
    return a;
}

/* Where the numbers agree in their lowest three digits, or in all four. */
DEMINER_INLINE Vector where_equal(Numbers a, Numbers b, int digits) {
    Vector differ = (a.digit[0] ^ b.digit[0]) | (a.digit[1] ^ b.digit[1]);
    differ |= a.digit[2] ^ b.digit[2];
    return ~(digits == 3 ? differ : differ | (a.digit[3] ^ b.digit[3]));
}

/* ---- To and from rows in their order, as TILE_ROWS words ---- */

DEMINER_INLINE Bitboard from_words(const uint32_t *rows) {
    uint32_t striped[STRIPES][VECTOR_LANES];
    Bitboard set;
    for (int lane = 0; lane < VECTOR_LANES; lane++) {
        EACH_STRIPE(s) striped[s][lane] = rows[lane * STRIPES + s];
    }
    memcpy(&set, striped, sizeof set);
    return set;
}

DEMINER_INLINE void to_words(const Bitboard *set, uint32_t *rows) {
    uint32_t striped[STRIPES][VECTOR_LANES];
    memcpy(striped, set, sizeof striped);
    for (int lane = 0; lane < VECTOR_LANES; lane++) {
        EACH_STRIPE(s) rows[lane * STRIPES + s] = striped[s][lane];
    }
}

/* The ends are left out. */
static inline Bitboard rectangle(int top, int bottom, int left, int right) {
    uint32_t rows[TILE_ROWS];
    const uint32_t columns = (uint32_t)(((uint64_t)1 << right) - ((uint64_t)1 << left));
    for (int row = 0; row < TILE_ROWS; row++) rows[row] = top <= row && row < bottom ? columns : 0;
    return from_words(rows);
}

/* Mirrors each square half in its diagonal, by swapping ever smaller blocks, as in Henry Warren's
   "Hacker's Delight". */
static Bitboard transpose_halves(Bitboard set) {
    EACH(level, 0, 3) {
        const int side = 8 >> level;
        uint32_t upper_left[TILE_ROWS];
        EACH(row, 0, TILE_ROWS - 1) upper_left[row] = row & side ? 0 : ~0u / ((1u << side) + 1);
        Bitboard swap = from_words(upper_left);
        EACH_STRIPE(s) swap.stripe[s] &= look(&set, s, 0, side) ^ look(&set, s, side, 0);
        EACH_STRIPE(s) set.stripe[s] ^= look(&swap, s, 0, -side) ^ look(&swap, s, -side, 0);
    }
    return set;
}

/* The byte of a Bitboard that holds a cell, as its bit `col % 8`. */
DEMINER_INLINE int byte_of(unsigned row, unsigned col) {
    return (int)(row % STRIPES * VECTOR_BYTES + row / STRIPES * 4 + col / 8);
}

DEMINER_INLINE int cells_in(const Bitboard *set) {
    uint64_t words[sizeof *set / 8];
    int count = 0;
    memcpy(words, set, sizeof words);
    for (size_t k = 0; k < sizeof words / 8; k++) count += count_bits(words[k]);
    return count;
}

#endif
