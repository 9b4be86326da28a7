/* Turns a row of a LeetCode board into words of one bit a cell, and back. */
#ifndef DEMINER_LETTERS_H
#define DEMINER_LETTERS_H

#include "simd/vector.h"

/* Sets a bit for each M or X, and for each E. Returns 0 if some byte is no cell's letter. */
static int read_letters(const uint8_t *letters, ptrdiff_t width, uint64_t *mines,
                        uint64_t *covered) {
    Vector unknown = {0};
    for (ptrdiff_t col = 0; col < width; col += VECTOR_BYTES) {
        const Vector each = load_within(letters + col, width - col);
        const Vector is_mine = bytes_equal(each, 'M') | bytes_equal(each, 'X');
        const Vector is_covered = bytes_equal(each, 'E');
        const Vector less_one = add_bytes(each, repeat_byte(256 - '1'));
        const Vector is_open = bytes_equal(each, 'B') | zero_bytes(less_one & repeat_byte(0xf8));
        const uint32_t mine_bits = gather_bits(is_mine, 7);
        const uint32_t covered_bits = gather_bits(is_covered, 7);
        memcpy((char *)mines + col / 8, &mine_bits, VECTOR_BYTES / 8);
        memcpy((char *)covered + col / 8, &covered_bits, VECTOR_BYTES / 8);
        Vector is_other = ~(is_mine | is_covered | is_open);
        if (width - col < VECTOR_BYTES) is_other &= spread_bits((1u << (width - col)) - 1);
        unknown |= is_other;
    }
    return is_zero(unknown);
}

/* 64 full adders, side by side. */
DEMINER_INLINE uint64_t add_words(uint64_t a, uint64_t b, uint64_t c, uint64_t *carry) {
    *carry = (a & b) | (c & (a ^ b));
    return a ^ b ^ c;
}

DEMINER_INLINE uint64_t add_along_word(const uint64_t *word, uint64_t own, uint64_t *carry) {
    return add_words(*word << 1 | word[-1] >> 63, own, *word >> 1 | word[1] << 63, carry);
}

enum { STRETCH = 16 }; /* words that are counted in one loop, which compilers vectorise */

/* The binary digits of the number of mines around each cell. */
DEMINER_INLINE void count_in_words(const uint64_t *mines, ptrdiff_t pitch, ptrdiff_t words,
                                   uint64_t digits[4][STRETCH]) {
    for (ptrdiff_t k = 0; k < words; k++) {
        uint64_t twos[4], fours[2];
        const uint64_t above = add_along_word(mines + k - pitch, mines[k - pitch], &twos[0]);
        const uint64_t beside = add_along_word(mines + k, 0, &twos[1]);
        const uint64_t below = add_along_word(mines + k + pitch, mines[k + pitch], &twos[2]);
        digits[0][k] = add_words(above, beside, below, &twos[3]);
        const uint64_t odd_twos = add_words(twos[0], twos[1], twos[2], &fours[0]);
        digits[1][k] = add_words(odd_twos, twos[3], 0, &fours[1]);
        digits[2][k] = add_words(fours[0], fours[1], 0, &digits[3][k]);
    }
}

/* A mask of the vector of cells from `col` on. */
DEMINER_INLINE Vector mask_from(const uint64_t *words, size_t col) {
    uint32_t bits = 0;
    memcpy(&bits, (const char *)words + col / 8, VECTOR_BYTES / 8);
    return spread_bits(bits);
}

/* Writes B or a digit on each opened cell. The mines' rows lie `pitch` words apart, and every word
   of them has eight neighbours. */
static void write_letters(uint8_t *letters, ptrdiff_t width, const uint64_t *opened,
                          const uint64_t *mines, ptrdiff_t pitch) {
    for (ptrdiff_t word = 0; 64 * word < width; word += STRETCH) {
        const ptrdiff_t rest = width - 64 * word, cells = rest < 64 * STRETCH ? rest : 64 * STRETCH;
        uint64_t digits[4][STRETCH];
        count_in_words(mines + word, pitch, (cells + 63) / 64, digits);
        for (ptrdiff_t col = 0; col < cells; col += VECTOR_BYTES) {
            Vector counts = {0};
            DEMINER_UNROLL for (int d = 0; d < 4; d++) {
                counts |= mask_from(digits[d], col) & repeat_byte((uint8_t)(1 << d));
            }
            const Vector numerals = counts | repeat_byte('0');
            const Vector shown = choose(zero_bytes(counts), repeat_byte('B'), numerals);
            uint8_t *place = letters + 64 * word + col;
            const Vector before = load_within(place, cells - col);
            store_within(place, cells - col, choose(mask_from(opened + word, col), shown, before));
        }
    }
}

#endif
