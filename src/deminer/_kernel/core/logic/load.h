/* Fills the planes of a Knowledge from a position, and those of a Referee from a board. */
#ifndef DEMINER_LOAD_H
#define DEMINER_LOAD_H

#include "base/adjacency.h"
#include "base/flags.h"
#include "boards/referee.h"
#include "logic/knowledge.h"

/* Whole vectors over the board's rows, with no odd cells left over. The planes have room for it. */
#define EACH_CELL(cell, grid)                                                                   \
    DEMINER_NO_OVERLAP for (ptrdiff_t cell = 2 * (ptrdiff_t)(grid).stride + 2,                  \
                            end = cell + (((ptrdiff_t)(grid).height * (grid).stride + 29) & ~31); \
                            cell < end; cell++)

/* Copies rows of bytes into a plane. Two moves that overlap are quicker than a call. */
DEMINER_INLINE void copy_rows(void *plane, const void *rows, int height, ptrdiff_t width) {
    char *to = (char *)plane + 2 * (width + 2) + 2;
    const char *from = (const char *)rows;
    for (int row = 0; row < height; row++, to += width + 2, from += width) {
        if (16 <= width && width <= 32) {
            memcpy(to, from, 16), memcpy(to + width - 16, from + width - 16, 16);
        } else if (8 <= width && width < 16) {
            memcpy(to, from, 8), memcpy(to + width - 8, from + width - 8, 8);
        } else {
            memcpy(to, from, (size_t)width);
        }
    }
}

static int deal_board(Referee *given, const uint8_t *mask) {
    const Referee referee = *given; /* A byte store could alias the struct. */
    copy_rows(referee.mines, mask, referee.height, referee.width);
    EACH_CELL(cell, referee) {
        const uint8_t *mine = referee.mines + cell;
        referee.numbers[cell] = (uint8_t)(ring_sum(mine, referee.stride) + MINED * *mine);
    }
    const int mines = count_flags(referee.mines, referee.size);
    given->safe_left = referee.height * referee.width - mines;
    return mines;
}

static void load_position(Knowledge *given, const int8_t *cells, int mines, int trust_flags) {
    enum { OFF_BOARD = CELL_BLANK + 1 };
    const size_t size = (unsigned)given->size;
    const Knowledge known = *given;
    const int8_t last_covered = trust_flags ? CELL_HIDDEN : CELL_FLAG;
    uint8_t *is_undecided = known.live, *is_mine = known.listed; /* Both must end up 0. */
    int8_t *values = known.need;
    memset(known.state, STATE_BORDER, size);
    memset(values, OFF_BOARD, size);
    memset(known.live, 0, 2 * size);
    if (cells) copy_rows(values, cells, known.height, known.width);
    for (int row = 0; !cells && row < known.height; row++) {
        memset(values + (row + 2) * known.stride + 2, CELL_HIDDEN, (size_t)known.width);
    }
    EACH_CELL(cell, known) {
        const int8_t value = values[cell];
        const uint8_t mine = value < last_covered, open = value >= 0;
        is_mine[cell] = mine;
        is_undecided[cell] = !mine & !open;
        known.state[cell] = (uint8_t)((mine ? STATE_MINE : 0) + (open ? STATE_OPEN : 0) +
                                      (value == OFF_BOARD ? STATE_BORDER - STATE_OPEN : 0));
    }
    const int known_mines = count_flags(is_mine, known.size);
    given->undecided = count_flags(is_undecided, known.size);
    given->opened = known.height * known.width - given->undecided - known_mines;
    given->mines_left = mines - known_mines;

    uint8_t *is_changed = (uint8_t *)known.unpaired;
    memset(is_changed, 0, size);
    EACH_CELL(cell, known) {
        const uint8_t is_clue = (uint8_t)values[cell] <= 8;
        const uint8_t around = flagged_ring(is_undecided + cell, known.stride);
        const int8_t need =
            (int8_t)((is_clue ? values[cell] : 0) - ring_sum(is_mine + cell, known.stride));
        known.around[cell] = around;
        known.need[cell] = need;
        is_changed[cell] = is_clue & ((around | (uint8_t)need) != 0);
    }
    memset(known.live, 0, 2 * size);
    given->changed_count = list_flags(is_changed, known.size, known.changed);
    given->unpaired_count = given->safe_count = given->conflict = 0;
}

#endif
