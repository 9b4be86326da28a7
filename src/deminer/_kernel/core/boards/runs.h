/* The step that both floods take along a row, on one bit a cell. */
#ifndef DEMINER_RUNS_H
#define DEMINER_RUNS_H

#include <stdint.h>

#include "base/compiler.h"

/* The runs of ones in `allowed` that hold a seed: up by a carry, down by doubling steps. The seeds
   are allowed, and lie in the lowest so many bits. */
DEMINER_INLINE uint64_t whole_runs(uint64_t seeds, uint64_t allowed, int bits) {
    uint64_t runs = seeds | (allowed & ~(allowed + seeds));
    DEMINER_UNROLL for (int step = 1; step < bits; step *= 2) {
        runs |= allowed & runs >> step;
        allowed &= allowed >> step;
    }
    return runs;
}

#endif
