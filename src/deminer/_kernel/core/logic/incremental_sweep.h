/* Sweeps for a game whose numbers are told one by one. The bitboards are loaded from a Knowledge
 * and kept between calls, and what they have gained is stored back only once the rules stop. */
#ifndef DEMINER_INCREMENTAL_SWEEP_H
#define DEMINER_INCREMENTAL_SWEEP_H

#include <stdint.h>

#include "logic/sweep.h"

typedef struct { /* a Sweep as plain words, by half and row, so that it needs no alignment */
    uint32_t open[2][8], covered[2][8], mines[2][8], digits[2][4][8];
} IncrementalSweep;

typedef struct { /* what changes in the Knowledge besides its planes */
    int mines;     /* how many more are known */
    int undecided; /* cells that are left */
} SweepTotals;

static inline int incremental_knows_mine(const IncrementalSweep *sweep, unsigned row,
                                         unsigned col) {
    return sweep->mines[row & 1][row >> 1] >> (col + 1) & 1;
}

static inline void incremental_learn(IncrementalSweep *sweep, unsigned row, unsigned col,
                                     unsigned number) {
    sweep->open[row & 1][row >> 1] |= 2u << col;
    sweep->covered[row & 1][row >> 1] &= ~(2u << col);
    for (int k = 0; k < 4; k++) {
        sweep->digits[row & 1][k][row >> 1] |= (number >> k & 1) << (col + 1);
    }
}

#if DEMINER_SWEEPS
BITBOARD_INLINE Sweep sweep_of(const IncrementalSweep *sweep) {
    Sweep known;
    EACH_HALF(half) {
        known.open.half[half] = (Rows)*(const Bytes *)sweep->open[half];
        known.covered.half[half] = (Rows)*(const Bytes *)sweep->covered[half];
        known.mines.half[half] = (Rows)*(const Bytes *)sweep->mines[half];
        EACH(k, 0, 3) known.numbers[half].digit[k] = (Rows)*(const Bytes *)sweep->digits[half][k];
    }
    return known;
}

/* `block` holds the planes of a Knowledge, each of `size` bytes. */
BITBOARD_TARGET
static inline void incremental_load(IncrementalSweep *sweep, uint8_t *block, int size, int height,
                                    int width) {
    Sweep known;
    sweep_load(&known, planes_in(block, size), shape_of(height, width));
    EACH_HALF(half) {
        *(Bytes *)sweep->open[half] = (Bytes)known.open.half[half];
        *(Bytes *)sweep->covered[half] = (Bytes)known.covered.half[half];
        *(Bytes *)sweep->mines[half] = (Bytes)known.mines.half[half];
        EACH(k, 0, 3) *(Bytes *)sweep->digits[half][k] = (Bytes)known.numbers[half].digit[k];
    }
}

/* Lists some safe cells, as indices in a plane, and returns how many; or -1 on a conflict. */
BITBOARD_TARGET
static inline int incremental_sweep(IncrementalSweep *sweep, int32_t *cells, int height,
                                    int width) {
    Sweep known = sweep_of(sweep);
    const Bitboard safe = sweep_until_safe(&known);
    EACH_HALF(half) {
        *(Bytes *)sweep->mines[half] = (Bytes)known.mines.half[half];
        known.covered.half[half] &= ~safe.half[half];
    }
    if (!is_empty(sweep_conflicts(&known))) return -1;
    return list_cells(safe, shape_of(height, width), cells);
}

/* Once a sweep has listed nothing, writes all but the new cells' numbers, as `sweep_store` does. */
BITBOARD_TARGET
static inline SweepTotals incremental_store(const IncrementalSweep *sweep, uint8_t *block, int size,
                                            int height, int width) {
    const KnownPlanes planes = planes_in(block, size);
    const Sweep now = sweep_of(sweep);
    Sweep before;
    Bitboard opened, found;
    sweep_load(&before, planes, shape_of(height, width));
    EACH_HALF(half) {
        opened.half[half] = now.open.half[half] & ~before.open.half[half];
        found.half[half] = now.mines.half[half] & ~before.mines.half[half];
    }
    sweep_store(opened, found, planes, shape_of(height, width));
    return (SweepTotals){cells_in(found), cells_in(sweep_undecided(&now))};
}
#else
#define incremental_load(sweep, block, size, height, width) ((void)0)
#define incremental_sweep(sweep, cells, height, width) 0
#define incremental_store(sweep, block, size, height, width) ((SweepTotals){0})
#endif

#endif
