/* Copies of a grid's cells in other forms. */
#ifndef DEMINER_CELLS_H
#define DEMINER_CELLS_H

#include "logic/knowledge.h"
#include "simd/vector.h"

/* Bytes of 0 and 1 as a plane of `planes.pxd`. Returns 0 if a byte is above 1. */
static int pack_cells(const uint8_t *cells, int height, int width, uint64_t *plane) {
    const uint8_t *end = cells + (ptrdiff_t)height * width;
    Vector seen = {0};
    uint64_t word = 0;
    int filled = 0;
    while (cells < end) {
        for (int left = width; left;) {
            const Vector flags = load_within(cells, end - cells);
            int taken = left < VECTOR_BYTES ? left : VECTOR_BYTES;
            const uint64_t bits = gather_bits(flags, 0) & (((uint64_t)1 << taken) - 1);
            seen |= flags, cells += taken, left -= taken;
            word |= bits << filled;
            taken += !left; /* the spare column */
            filled += taken;
            if (filled >= 64) {
                *plane++ = word;
                filled -= 64;
                word = bits >> (taken - filled);
            }
        }
    }
    if (filled) *plane = word;
    return is_zero(seen & repeat_byte(0xfe));
}

/* Copies the cells, and writes 1 in `covered` for each hidden one.

   Large arrays tend to begin at nearly the same place in a page, and a load then waits for the
   store just before it as if they overlapped. So the loads of a block come before its stores. */
static void show_cells(const int8_t *cells, ptrdiff_t size, int8_t *copy, int8_t *covered) {
    enum { VECTORS = 4, BLOCK = VECTORS * VECTOR_BYTES };
    ptrdiff_t at = 0;
    for (; at + BLOCK <= size; at += BLOCK) {
        Vector block[VECTORS];
        for (int k = 0; k < VECTORS; k++) block[k] = load_vector(cells + at + k * VECTOR_BYTES);
        for (int k = 0; k < VECTORS; k++) store_vector(copy + at + k * VECTOR_BYTES, block[k]);
        for (int k = 0; k < VECTORS; k++) {
            const Vector flags = bytes_equal(block[k], CELL_HIDDEN) & repeat_byte(1);
            store_vector(covered + at + k * VECTOR_BYTES, flags);
        }
    }
    for (; at < size; at++) copy[at] = cells[at], covered[at] = cells[at] == CELL_HIDDEN;
}

#endif
