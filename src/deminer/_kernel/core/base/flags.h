/* Planes of bytes that are each 0 or 1. They are read 64 at a time, and must have room for it. */
#ifndef DEMINER_FLAGS_H
#define DEMINER_FLAGS_H

#include "simd/vector.h"

/* As bits. Only the first `count` are heeded. */
DEMINER_INLINE uint64_t flags_among_64(const uint8_t *flags, ptrdiff_t count) {
    uint64_t bits = 0;
    for (int first = 0; first < 64; first += VECTOR_BYTES) {
        bits |= (uint64_t)gather_bits(load_vector(flags + first), 0) << first;
    }
    return count < 64 ? bits & (((uint64_t)1 << count) - 1) : bits;
}

/* It writes four at a time, and so up to four too many, since a short loop is well predicted. */
DEMINER_INLINE int list_bits(uint64_t bits, int32_t first, int32_t *list) {
    const int count = count_bits(bits);
    do {
        for (int k = 0; k < 4; k++, bits &= bits - 1) {
            *list++ = first + lowest_bit(bits | (uint64_t)1 << 63);
        }
    } while (bits);
    return count;
}

/* Lists where the flags are, and returns how many they are. */
static int list_flags(const uint8_t *flags, int size, int32_t *list) {
    int count = 0;
    for (int first = 0; first < size; first += 64) {
        count += list_bits(flags_among_64(flags + first, size - first), first, list + count);
    }
    return count;
}

DEMINER_INLINE int count_flags(const uint8_t *flags, int size) {
    int count = 0;
    for (int first = 0; first < size; first += 64) {
        count += count_bits(flags_among_64(flags + first, size - first));
    }
    return count;
}

#endif
