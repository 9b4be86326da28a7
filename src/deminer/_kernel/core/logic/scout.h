/* A scout sweeps ahead of a Knowledge, in a game whose numbers are told one by one. It sets out
 * from the Knowledge's planes, and writes back all that it has learned once the rules stop.
 */
#ifndef DEMINER_SCOUT_H
#define DEMINER_SCOUT_H

#include <stdint.h>

#include "logic/sweep.h"

typedef struct { /* a Sweep as plain words, by half and row, so that it needs no alignment */
    uint32_t open[2][8], covered[2][8], mines[2][8], digits[2][4][8];
} Scout;

typedef struct {
    int mines;     /* how many more are known */
    int undecided; /* cells that are left */
} Findings;

static inline int scout_knows_mine(const Scout *scout, unsigned row, unsigned col) {
    return scout->mines[row & 1][row >> 1] >> (col + 1) & 1;
}

static inline void scout_learn(Scout *scout, unsigned row, unsigned col, unsigned number) {
    scout->open[row & 1][row >> 1] |= 2u << col;
    scout->covered[row & 1][row >> 1] &= ~(2u << col);
    for (int k = 0; k < 4; k++) {
        scout->digits[row & 1][k][row >> 1] |= (number >> k & 1) << (col + 1);
    }
}

#if DEMINER_SWEEPS
BITBOARD_INLINE Sweep sweep_of(const Scout *scout) {
    Sweep known;
    EACH_HALF(half) {
        known.open.half[half] = (Rows)*(const Bytes *)scout->open[half];
        known.covered.half[half] = (Rows)*(const Bytes *)scout->covered[half];
        known.mines.half[half] = (Rows)*(const Bytes *)scout->mines[half];
        EACH(k, 0, 3) known.numbers[half].digit[k] = (Rows)*(const Bytes *)scout->digits[half][k];
    }
    return known;
}

/* `block` holds the planes of a Knowledge, each of `size` bytes. */
BITBOARD_TARGET
static inline void scout_set_out(Scout *scout, uint8_t *block, int size, int height, int width) {
    Sweep known;
    sweep_load(&known, planes_in(block, size), shape_of(height, width));
    EACH_HALF(half) {
        *(Bytes *)scout->open[half] = (Bytes)known.open.half[half];
        *(Bytes *)scout->covered[half] = (Bytes)known.covered.half[half];
        *(Bytes *)scout->mines[half] = (Bytes)known.mines.half[half];
        EACH(k, 0, 3) *(Bytes *)scout->digits[half][k] = (Bytes)known.numbers[half].digit[k];
    }
}

/* Lists some safe cells, as indices in a plane, and returns how many; or -1 on a conflict. */
BITBOARD_TARGET
static inline int scout_sweep(Scout *scout, int32_t *cells, int height, int width) {
    Sweep known = sweep_of(scout);
    const Bitboard safe = sweep_until_safe(&known);
    EACH_HALF(half) {
        *(Bytes *)scout->mines[half] = (Bytes)known.mines.half[half];
        known.covered.half[half] &= ~safe.half[half];
    }
    if (!is_empty(sweep_conflicts(&known))) return -1;
    return list_cells(safe, shape_of(height, width), cells);
}

/* Once a sweep has listed nothing, writes all but the new cells' numbers, as `sweep_store` does. */
BITBOARD_TARGET
static inline Findings scout_return(const Scout *scout, uint8_t *block, int size, int height,
                                    int width) {
    const KnownPlanes planes = planes_in(block, size);
    const Sweep now = sweep_of(scout);
    Sweep before;
    Bitboard opened, found;
    sweep_load(&before, planes, shape_of(height, width));
    EACH_HALF(half) {
        opened.half[half] = now.open.half[half] & ~before.open.half[half];
        found.half[half] = now.mines.half[half] & ~before.mines.half[half];
    }
    sweep_store(opened, found, planes, shape_of(height, width));
    return (Findings){cells_in(found), cells_in(sweep_undecided(&now))};
}
#else
#define scout_set_out(scout, block, size, height, width) ((void)0)
#define scout_sweep(scout, cells, height, width) 0
#define scout_return(scout, block, size, height, width) ((Findings){0})
#endif

#endif
