/* A sweep is bit-parallel constraint propagation: the rules of `deduce`, applied on bitboards to
 * every clue of a small board at once.
 *
 * A clue's "need" is the mines among its undecided cells, and its "slack" the safe ones.
 */
#ifndef DEMINER_SWEEP_H
#define DEMINER_SWEEP_H

/* On Windows, gcc does not align the stack for the registers that it spills. */
#if !defined(__x86_64__) || !defined(__GNUC__) || defined(_WIN32) || defined(__CYGWIN__)
#define DEMINER_SWEEPS 0
#define can_sweep(height, width) 0
#else
#define DEMINER_SWEEPS 1
#include <stdlib.h>

#include "base/bitboard.h"

enum { NARROWEST_SWEEP = 7 }; /* Below this, the vector of the last row could leave its plane. */

static inline int can_sweep(int height, int width) {
    return height <= BITBOARD_HEIGHT && NARROWEST_SWEEP <= width && width <= BITBOARD_WIDTH &&
           __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
}

typedef struct { /* what a player knows */
    Bitboard open, covered;
    Bitboard mines;     /* those of the covered cells that are proved */
    Numbers numbers[2]; /* by half; 0 on a covered cell */
} Sweep;

typedef struct { /* the cells that a rule decides */
    Bitboard mines, safe;
} Proved;

BITBOARD_INLINE Bitboard sweep_undecided(const Sweep *known) {
    Bitboard undecided;
    EACH_HALF(half) undecided.half[half] = known->covered.half[half] & ~known->mines.half[half];
    return undecided;
}

BITBOARD_INLINE Numbers need_of(const Sweep *known, int half) {
    return numbers_minus(known->numbers[half], count_in_blocks(known->mines, half));
}

BITBOARD_INLINE Numbers slack_of(const Sweep *known, int half) {
    return numbers_minus(count_in_blocks(known->covered, half), known->numbers[half]);
}

/* The cells beside a clue that has just as many neighbours in `counted` as its number. */
BITBOARD_INLINE Bitboard beside_met_clues(const Sweep *known, Bitboard counted) {
    Bitboard met, beside;
    EACH_HALF(half) {
        met.half[half] = known->open.half[half] &
                         where_equal(known->numbers[half], count_in_blocks(counted, half));
    }
    EACH_HALF(half) beside.half[half] = widened(met, half);
    return beside;
}

static inline int are_adjacent(int row, int col, int other_row, int other_col) {
    return abs(row - other_row) <= 1 && abs(col - other_col) <= 1 &&
           (row != other_row || col != other_col);
}

/* Whether a cell beside the clue at (0, 0) is out of the reach of the clue a step away. */
static inline int is_own_cell(int row, int col, int down, int right) {
    return are_adjacent(row, col, 0, 0) && (abs(row - down) > 1 || abs(col - right) > 1);
}

typedef struct { /* the clues whose need, or slack, is 1, 2 or 3, at those indices */
    Bitboard undecided, need[4], slack[4];
} ClueSets;

/* The clues that share as many undecided cells with the clue a step away as their slack plus its
   need. Those cells use up both, so their own cells are mines, and its own cells are safe. */
BITBOARD_INLINE Rows tight_pairs(const ClueSets *clues, int half, int down, int right) {
    Rows at_least[5] = {~(Rows){0}}, tight = {0}; /* by the cells that are shared */
    EACH_STEP(row, col, 1) {
        if (!are_adjacent(row, col, 0, 0) || !are_adjacent(row, col, down, right)) continue;
        const Rows shared = look(clues->undecided, half, row, col);
        EACH(k, 0, 3) at_least[4 - k] |= at_least[3 - k] & shared;
    }
    EACH(slack, 1, 3) EACH(need, 1, 3) {
        if (slack + need > 4) continue;
        tight |= clues->slack[slack].half[half] & look(clues->need[need], half, down, right) &
                 at_least[slack + need];
    }
    return tight;
}

/* What pairs of clues prove: either those that are side by side, or all the others. */
BITBOARD_INLINE Proved prove_by_pairs(const ClueSets *clues, int side_by_side) {
    Proved towards[3][3] = {0}; /* the clues that prove the cell in each direction */
    Proved proved = {0};
    EACH_STEP(down, right, 2) {
        const int distance = abs(down) + abs(right);
        if (side_by_side ? distance != 1 : distance < 2) continue;
        Bitboard tight;
        EACH_HALF(half) tight.half[half] = tight_pairs(clues, half, down, right);
        EACH_HALF(half) EACH_STEP(row, col, 1) {
            Proved *from = &towards[row + 1][col + 1];
            const Rows partners = look(tight, half, -down, -right);
            if (is_own_cell(row, col, down, right)) from->mines.half[half] |= tight.half[half];
            if (is_own_cell(row, col, -down, -right)) from->safe.half[half] |= partners;
        }
    }
    EACH_HALF(half) EACH_STEP(row, col, 1) {
        proved.mines.half[half] |= look(towards[row + 1][col + 1].mines, half, -row, -col);
        proved.safe.half[half] |= look(towards[row + 1][col + 1].safe, half, -row, -col);
    }
    EACH_HALF(half) {
        proved.mines.half[half] &= clues->undecided.half[half];
        proved.safe.half[half] &= clues->undecided.half[half];
    }
    return proved;
}

BITBOARD_INLINE int proves_nothing(Proved proved) {
    return is_empty(proved.mines) & is_empty(proved.safe);
}

BITBOARD_INLINE Proved sweep_pairs(const Sweep *known) {
    ClueSets clues = {.undecided = sweep_undecided(known)};
    EACH_HALF(half) {
        const Numbers need = need_of(known, half), slack = slack_of(known, half);
        EACH(k, 1, 3) {
            clues.need[k].half[half] = known->open.half[half] & where_value(need, k);
            clues.slack[k].half[half] = known->open.half[half] & where_value(slack, k);
        }
    }
    /* Four of the twenty steps find most of what there is. */
    const Proved proved = prove_by_pairs(&clues, 1);
    return proves_nothing(proved) ? prove_by_pairs(&clues, 0) : proved;
}

/* Marks mines until some cells are safe, and returns those: none once the rules prove no more. */
BITBOARD_INLINE Bitboard sweep_until_safe(Sweep *known) {
    /* A clue with no slack proves mines, and one with no need proves safe cells. */
    Proved proved = {.mines = beside_met_clues(known, known->covered)};
    do {
        EACH_HALF(half) {
            known->mines.half[half] |= proved.mines.half[half] & known->covered.half[half];
        }
        Bitboard safe = beside_met_clues(known, known->mines);
        EACH_HALF(half) {
            safe.half[half] |= proved.safe.half[half];
            safe.half[half] &= sweep_undecided(known).half[half];
        }
        if (!is_empty(safe)) return safe;
        proved = sweep_pairs(known);
    } while (!proves_nothing(proved));
    return proved.safe;
}

/* Learns what some cells of a half show. `numbers` is 0 on all others. */
BITBOARD_INLINE void sweep_learn(Sweep *known, int half, Rows cells, Numbers numbers) {
    known->open.half[half] |= cells;
    known->covered.half[half] &= ~cells;
    EACH(k, 0, 3) known->numbers[half].digit[k] |= numbers.digit[k];
}

/* After a sweep, and with its safe cells no longer counted as covered, the clues that cannot be
   met: their need or slack is negative. */
BITBOARD_INLINE Bitboard sweep_conflicts(const Sweep *known) {
    Bitboard conflicts;
    EACH_HALF(half) {
        conflicts.half[half] = known->open.half[half] &
                               (need_of(known, half).digit[3] | slack_of(known, half).digit[3]);
    }
    return conflicts;
}

/* ---- To and from the planes of a Knowledge ---- */

enum { STATE_MINE = 2, STATE_OPEN = 3 }; /* and 1 for a safe cell, as in `knowledge.pxd` */

typedef struct {
    uint8_t *state, *around, *need, *live, *listed;
} KnownPlanes;

static inline KnownPlanes planes_in(uint8_t *block, ptrdiff_t size) {
    return (KnownPlanes){block, block + size, block + 2 * size, block + 3 * size, block + 4 * size};
}

/* Returns the covered cells that are proved safe. */
BITBOARD_INLINE Bitboard sweep_load(Sweep *known, KnownPlanes planes, Shape shape) {
    Bitboard state[2], need[4], safe;
    read_bits(planes.state, shape, 0, 2, state);
    read_bits(planes.need, shape, 0, 4, need);
    EACH_HALF(half) {
        const Rows row = (Rows){0, 2, 4, 6, 8, 10, 12, 14} + half;
        const Rows board = (Rows)(row < (uint32_t)shape.height) & ((2u << shape.width) - 2);
        known->open.half[half] = state[0].half[half] & state[1].half[half];
        known->covered.half[half] = board & ~known->open.half[half];
        known->mines.half[half] = state[1].half[half] & ~state[0].half[half];
        safe.half[half] = state[0].half[half] & ~state[1].half[half];
    }
    EACH_HALF(half) {
        Numbers numbers;
        EACH(k, 0, 3) numbers.digit[k] = need[k].half[half];
        numbers = numbers_plus(numbers, count_in_blocks(known->mines, half));
        EACH(k, 0, 3) known->numbers[half].digit[k] = numbers.digit[k] & known->open.half[half];
    }
    return safe;
}

/* A row of cells, as each cell of that row or of one beside it sees them. */
typedef struct {
    Bytes own;   /* -1 if the cell in its column is one of them */
    Bytes count; /* minus how many of the nearest three are */
    Bytes rings; /* those three, as the left, middle and right columns of a ring */
} Nearby;

enum { /* the parts of a ring, as signed bytes */
    RING_LEFT = 0x29, RING_MIDDLE = 0x42, RING_RIGHT = (int8_t)0x94,
    RING_ABOVE = 0x07, RING_BESIDE = 0x18, RING_BELOW = (int8_t)0xe0
};

BITBOARD_INLINE Nearby nearby(uint32_t word) {
    const Bytes left = bytes_of(word << 1), own = bytes_of(word), right = bytes_of(word >> 1);
    const Bytes rings = (left & RING_LEFT) | (own & RING_MIDDLE) | (right & RING_RIGHT);
    return (Nearby){own, left + own + right, rings};
}

/* Writes what was opened and found since the planes were loaded, but for the new cells' numbers,
   and leaves no clue waiting. */
BITBOARD_INLINE void sweep_store(Bitboard opened, Bitboard found, KnownPlanes planes, Shape shape) {
    uint32_t decided_rows[BITBOARD_HEIGHT + 2] = {0}, found_rows[BITBOARD_HEIGHT + 2] = {0};
    EACH_HALF(half) opened.half[half] |= found.half[half];
    list_rows(opened, decided_rows);
    list_rows(found, found_rows);
    Nearby decided[3] = {0}, mines[3] = {0}; /* the rows above, here and below */
    for (ptrdiff_t row = -1; row <= shape.height; row++) {
        EACH(k, 0, 1) decided[k] = decided[k + 1], mines[k] = mines[k + 1];
        decided[2] = nearby(decided_rows[row + 1]);
        mines[2] = nearby(found_rows[row + 1]);
        const Bytes gone = (decided[0].rings & RING_ABOVE) | (decided[1].rings & RING_BESIDE) |
                           (decided[2].rings & RING_BELOW);
        const Bytes around = *row_in(planes.around, shape, row) &= ~gone;
        const Bytes state = *row_in(planes.state, shape, row) |=
            (mines[1].own & STATE_MINE) | (decided[1].own & ~mines[1].own & STATE_OPEN);
        *row_in(planes.need, shape, row) +=
            mines[0].count + mines[1].count + mines[2].count - mines[1].own;
        *row_in(planes.live, shape, row) = (state == STATE_OPEN) & (around != 0) & 1;
        *row_in(planes.listed, shape, row) = (Bytes){0};
    }
}
#endif

#endif
