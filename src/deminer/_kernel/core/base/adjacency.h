/* Sets of a cell's eight neighbours, as bits.
 *
 * In a "ring", bit d is the neighbour in direction d, in reading order, so 7 - d points back.
 * In a "stencil", cells lie in rows of 8 bits, so a shift moves a set across the board.
 */
#ifndef DEMINER_ADJACENCY_H
#define DEMINER_ADJACENCY_H

#include <stddef.h>
#include <stdint.h>

static inline int ring_size(unsigned ring) {
    const uint64_t nibble_sizes = 0x4332322132212110u;
    return (int)(((nibble_sizes >> (4 * (ring & 15))) & 15) +
                 ((nibble_sizes >> (4 * (ring >> 4))) & 15));
}

/* The 3x3 block round the ring's cell goes to the stencil's top left corner. */
static inline uint64_t ring_to_stencil(unsigned ring) {
    return (ring & 7) | (ring & 8) << 5 | (ring & 16) << 6 | (ring & 0xe0) << 11;
}

static inline unsigned stencil_to_ring(uint64_t stencil) {
    return (unsigned)((stencil & 7) | (stencil >> 5 & 8) | (stencil >> 6 & 16) |
                      (stencil >> 11 & 0xe0));
}

/* Eight bytes that are each 0 or 1, as eight bits. Compilers make one load of this. */
static inline unsigned pack_flags(const uint8_t *p) {
    uint64_t word = (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 |
                    (uint64_t)p[3] << 24 | (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 |
                    (uint64_t)p[6] << 48 | (uint64_t)p[7] << 56;
    return (unsigned)((word * 0x0102040810204080u) >> 56);
}

/* The ring of the neighbours whose flag is 1. */
static inline uint8_t flagged_ring(const uint8_t *flag, ptrdiff_t stride) {
    return (uint8_t)(flag[-stride - 1] | flag[-stride] << 1 | flag[-stride + 1] << 2 |
                     flag[-1] << 3 | flag[1] << 4 | flag[stride - 1] << 5 | flag[stride] << 6 |
                     flag[stride + 1] << 7);
}

static inline uint8_t ring_sum(const uint8_t *p, ptrdiff_t stride) {
    return (uint8_t)(p[-stride - 1] + p[-stride] + p[-stride + 1] + p[-1] + p[1] + p[stride - 1] +
                     p[stride] + p[stride + 1]);
}

#endif
