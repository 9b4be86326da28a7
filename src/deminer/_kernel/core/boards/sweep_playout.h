/* `open_all_safe` with the rules of one and two clues, on bitboards. The solver's sweep names the
 * safe cells of the whole board, the referee shows their numbers, and so on until none is left.
 *
 * It is only a quicker way to the same end. Other boards and platforms use the work lists.
 */
#ifndef DEMINER_SWEEP_PLAYOUT_H
#define DEMINER_SWEEP_PLAYOUT_H

#include <stdint.h>

#include "logic/sweep.h"

typedef struct { /* what came of it */
    int opened, mines; /* how many more cells are open, and are known to be mines */
    int undecided;     /* cells that are left */
    int conflict;      /* a clue that cannot be met, or 0 */
    int refused;       /* a cell that the referee would not open, or 0; if so, nothing is changed */
} SweepPlayout;

#if DEMINER_SWEEPS
enum { MINED_BIT = 4, SHOWN_BIT = 5 }; /* of a referee's numbers, as in `referee.pxd` */

typedef struct { /* what only the referee sees */
    Bitboard barred; /* mines, and cells that were open already */
    Numbers numbers[2];
} HiddenBoard;

BITBOARD_INLINE HiddenBoard read_hidden(const uint8_t *numbers, Shape shape) {
    Bitboard bits[2];
    HiddenBoard hidden;
    read_bits(numbers, shape, MINED_BIT, 2, bits);
    EACH_HALF(half) {
        hidden.barred.half[half] = bits[0].half[half] | bits[1].half[half];
        hidden.numbers[half] = count_in_blocks(bits[0], half);
    }
    return hidden;
}

/* Marks cells as shown in the referee's plane, and adds their numbers to the solver's. */
BITBOARD_INLINE void show_numbers(Bitboard cells, uint8_t *numbers, uint8_t *need, Shape shape) {
    uint32_t rows[BITBOARD_HEIGHT];
    list_rows(cells, rows);
    for (ptrdiff_t row = 0; row < shape.height; row++) {
        const Bytes opens = bytes_of(rows[row]), before = *row_in(numbers, shape, row);
        *row_in(need, shape, row) += before & opens;
        *row_in(numbers, shape, row) = before | (opens & 1 << SHOWN_BIT);
    }
}

/* `block` holds the planes of a Knowledge, each of `size` bytes, and `numbers` is a Referee's. */
BITBOARD_TARGET
static SweepPlayout play_by_sweeps(uint8_t *block, int size, uint8_t *numbers, int height,
                                   int width) {
    const KnownPlanes planes = planes_in(block, size);
    const Shape shape = shape_of(height, width);
    const HiddenBoard hidden = read_hidden(numbers, shape);
    Sweep known;
    Bitboard safe = sweep_load(&known, planes, shape);
    const Bitboard mines_before = known.mines;
    Bitboard opened = {0}, refused, found; /* The referee keeps its own record of what it opens. */
    do {
        EACH_HALF(half) refused.half[half] = safe.half[half] & hidden.barred.half[half];
        if (!is_empty(refused)) return (SweepPlayout){.refused = first_cell(refused, shape)};
        EACH_HALF(half) {
            Numbers shown;
            EACH(k, 0, 3) shown.digit[k] = hidden.numbers[half].digit[k] & safe.half[half];
            sweep_learn(&known, half, safe.half[half], shown);
            opened.half[half] |= safe.half[half];
        }
        safe = sweep_until_safe(&known);
    } while (!is_empty(safe));

    EACH_HALF(half) found.half[half] = known.mines.half[half] & ~mines_before.half[half];
    show_numbers(opened, numbers, planes.need, shape);
    sweep_store(opened, found, planes, shape);
    return (SweepPlayout){.opened = cells_in(opened),
                     .mines = cells_in(found),
                     .undecided = cells_in(sweep_undecided(&known)),
                     .conflict = first_cell(sweep_conflicts(&known), shape)};
}
#else
#define play_by_sweeps(block, size, numbers, height, width) ((SweepPlayout){0})
#endif

#endif
