/* Turns 64 cells of a LeetCode board into words of one bit a cell, and back. */
#ifndef DEMINER_LETTERS_H
#define DEMINER_LETTERS_H

#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

#define LETTERS_LOW_BITS 0x0101010101010101u

static inline uint64_t letters_in_order(uint64_t bytes) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(bytes);
#else
    return bytes;
#endif
}

/* Swaps bit 8i + j with bit 8j + i. The method is from Henry Warren's "Hacker's Delight". */
static inline uint64_t letters_transpose(uint64_t bits) {
    uint64_t swap = (bits ^ (bits >> 7)) & 0x00aa00aa00aa00aau;
    bits ^= swap ^ (swap << 7);
    swap = (bits ^ (bits >> 14)) & 0x0000cccc0000ccccu;
    bits ^= swap ^ (swap << 14);
    swap = (bits ^ (bits >> 28)) & 0x00000000f0f0f0f0u;
    return bits ^ swap ^ (swap << 28);
}

/* Sets a bit for each M or X, and for each E. Returns 0 if some byte is no cell's letter. */
DEMINER_VECTORISED static int read_letters(
    const uint8_t *DEMINER_RESTRICT letters, uint64_t *mines, uint64_t *covered
) {
    union { uint8_t bytes[64]; uint64_t eights[8]; } kinds;
    uint64_t mine_bits = 0, covered_bits = 0, known = LETTERS_LOW_BITS;
    int k;
    for (k = 0; k < 64; k++) {
        const uint8_t letter = letters[k];
        const uint8_t mine = (letter == 'M') | (letter == 'X'), empty = letter == 'E';
        const uint8_t open = (letter == 'B') | ((uint8_t)(letter - '1') < 8);
        kinds.bytes[k] = (uint8_t)((mine ? 3 : 0) | (empty ? 5 : 0) | open);
    }
    for (k = 0; k < 8; k++) {
        const uint64_t eight = letters_in_order(kinds.eights[k]);
        known &= eight;
        mine_bits |= (eight >> 1 & LETTERS_LOW_BITS) << k;
        covered_bits |= (eight >> 2 & LETTERS_LOW_BITS) << k;
    }
    *mines = letters_transpose(mine_bits);
    *covered = letters_transpose(covered_bits);
    return known == LETTERS_LOW_BITS;
}

/* Writes B or a digit on each opened cell. Bit k of digits[d] is binary digit d of count k. */
DEMINER_VECTORISED static void write_letters(
    uint8_t *DEMINER_RESTRICT letters, uint64_t opened, const uint64_t *DEMINER_RESTRICT digits
) {
    union { uint8_t bytes[64]; uint64_t eights[8]; } shown;
    uint64_t planes[4], k;
    for (k = 0; k < 4; k++) planes[k] = letters_transpose(digits[k]);
    opened = letters_transpose(opened);
    for (k = 0; k < 8; k++)
        shown.eights[k] = letters_in_order(
            (planes[0] >> k & LETTERS_LOW_BITS) | (planes[1] >> k & LETTERS_LOW_BITS) << 1 |
            (planes[2] >> k & LETTERS_LOW_BITS) << 2 | (planes[3] >> k & LETTERS_LOW_BITS) << 3 |
            (opened >> k & LETTERS_LOW_BITS) << 4
        );
    for (k = 0; k < 64; k++) {
        const uint8_t code = shown.bytes[k], old = letters[k]; /* 16 + its count, if opened */
        const uint8_t fresh = code == 16 ? (uint8_t)'B' : (uint8_t)(code - 16 + '0');
        letters[k] = code & 16 ? fresh : old;
    }
}

#endif
