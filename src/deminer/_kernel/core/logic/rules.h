/* The rules of `deduce`, applied on bitboards to every clue of a tile at once.
 *
 * A clue's "need" is the mines among its undecided cells, and its "slack" the safe ones.
 */
#ifndef DEMINER_RULES_H
#define DEMINER_RULES_H

#include "logic/bitboard.h"

typedef struct { /* what a player knows of a tile. What was decided before the sweep is left out. */
    Bitboard clues;
    Bitboard covered;         /* and not proved safe */
    Bitboard mines;           /* those of them that are proved */
    Numbers numbers[STRIPES]; /* the mines among each clue's covered cells; 0 on other cells */
} Sweep;

DEMINER_INLINE Numbers need_of(const Sweep *known, int s) {
    return numbers_minus(known->numbers[s], count_in_blocks(&known->mines, s));
}

DEMINER_INLINE Numbers slack_of(const Sweep *known, int s) {
    return numbers_minus(count_in_blocks(&known->covered, s), known->numbers[s]);
}

/* The clues that have just as many neighbours in `counted` as their number. */
DEMINER_INLINE Bitboard met_clues(const Sweep *known, const Bitboard *counted, int digits) {
    Bitboard met;
    EACH_STRIPE(s) {
        const Numbers count = count_in_blocks(counted, s);
        met.stripe[s] = known->clues.stripe[s] & where_equal(known->numbers[s], count, digits);
    }
    return met;
}

/* A clue with no slack proves mines, and then one with no need proves safe cells. Returns whether
   there were any of those: if not, the rule proves no more. */
DEMINER_INLINE int apply_one_clue(Sweep *known) {
    Bitboard met = met_clues(known, &known->covered, 4), safe;
    EACH_STRIPE(s) known->mines.stripe[s] |= widened(&met, s) & known->covered.stripe[s];
    met = met_clues(known, &known->mines, 3); /* An 8 has its mines by now. */
    EACH_STRIPE(s) {
        safe.stripe[s] = widened(&met, s) & known->covered.stripe[s] & ~known->mines.stripe[s];
        known->covered.stripe[s] ^= safe.stripe[s];
    }
    return !is_empty(&safe);
}

/* Whether some clue cannot be met, or some cell was proved both ways. */
static inline int has_conflict(const Sweep *known) {
    Vector conflicts = {0};
    EACH_STRIPE(s) {
        const Vector negative = need_of(known, s).digit[3] | slack_of(known, s).digit[3];
        conflicts |= known->clues.stripe[s] & negative;
        conflicts |= known->mines.stripe[s] & ~known->covered.stripe[s];
    }
    return !is_zero(conflicts);
}

/* ---- Two clues ----
 *
 * If a clue shares as many undecided cells with another as its slack plus the other's need, those
 * cells use up both. So its own cells are mines, and the other's own cells are safe.
 */

typedef struct { /* a set with two more stripes at either end, so that a look is a load */
    Vector stripe[STRIPES + 4];
} Padded;

typedef struct { /* The clues whose need, or slack, is 1, 2 or 3 are at 0, 1 and 2. */
    Padded undecided, need[3], slack[3];
} ClueSets;

typedef struct { /* the clues that decide the whole of a row, or a column, of their 3x3 block */
    Vector row[3], column[3];
} Lines;

DEMINER_INLINE Padded padded(const Bitboard *set) {
    Padded result;
    EACH(s, -2, STRIPES + 1) result.stripe[s + 2] = look(set, s, 0, 0);
    return result;
}

DEMINER_INLINE Vector peek(const Padded *set, int s, int down, int right) {
    return shift_lanes(set->stripe[s + 2 + down], right);
}

DEMINER_INLINE void sort_by_value(const Sweep *known, const Numbers *numbers, int most,
                                  Padded *sets) {
    EACH(value, 1, most) {
        Bitboard set;
        EACH_STRIPE(s) {
            const Vector *digit = numbers[s].digit;
            set.stripe[s] = known->clues.stripe[s] & (value & 1 ? digit[0] : ~digit[0]) &
                            (value & 2 ? digit[1] : ~digit[1]) & ~digit[2];
        }
        sets[value - 1] = padded(&set);
    }
}

DEMINER_INLINE int is_beside(int offset, int other) { return (unsigned)(offset - other + 1) < 3; }

/* Compares each clue of a stripe with the clue a step away. */
DEMINER_INLINE void compare(const ClueSets *sets, int s, int down, int right, Lines *mines,
                            Lines *safe) {
    Vector at_least[5] = {0}, proves_mines = {0}, proves_safe = {0}; /* by the cells shared */
    at_least[0] = ~at_least[0];
    int most = 0;
    EACH(row, -1, 1) EACH(col, -1, 1) {
        const int is_clue = (row == 0 && col == 0) || (row == down && col == right);
        if (is_clue || !is_beside(row, down) || !is_beside(col, right)) continue;
        const Vector shared = peek(&sets->undecided, s, row, col);
        EACH(k, 0, 3) at_least[4 - k] |= at_least[3 - k] & shared;
        most++;
    }
    EACH(own, 1, 3) EACH(other, 1, 3) {
        if (own + other > most) continue;
        const Vector enough = at_least[own + other];
        proves_mines |= enough & peek(&sets->slack[own - 1], s, 0, 0) &
                        peek(&sets->need[other - 1], s, down, right);
        proves_safe |= enough & peek(&sets->need[own - 1], s, 0, 0) &
                       peek(&sets->slack[other - 1], s, down, right);
    }
    EACH(k, 0, 2) { /* A clue's own cells are the lines that the other does not reach. */
        if (!is_beside(k - 1, down)) mines->row[k] |= proves_mines, safe->row[k] |= proves_safe;
        if (is_beside(k - 1, right)) continue;
        mines->column[k] |= proves_mines, safe->column[k] |= proves_safe;
    }
}

/* Likewise for all four turns of the step. */
DEMINER_INLINE void compare_round(const ClueSets *sets, int s, int down, int right, Lines *mines,
                                  Lines *safe) {
    compare(sets, s, down, right, mines, safe);
    compare(sets, s, right, -down, mines, safe);
    compare(sets, s, -down, -right, mines, safe);
    compare(sets, s, -right, down, mines, safe);
}

/* Moves the lines sideways from their clues. They have yet to move up, not at all, and down. */
DEMINER_INLINE void draw_lines(const Lines *lines, int s, Bitboard *by_row) {
    const Vector columns =
        shift_lanes(lines->column[0], 1) | lines->column[1] | shift_lanes(lines->column[2], -1);
    EACH(k, 0, 2) by_row[k].stripe[s] = widen_rows(lines->row[k]) | columns;
}

DEMINER_INLINE Vector cells_drawn(const Bitboard *by_row, int s) {
    return look(&by_row[0], s, 1, 0) | by_row[1].stripe[s] | look(&by_row[2], s, -1, 0);
}

/* Once `apply_one_clue` proves no more. Returns whether any cell was proved. The NEAR_PAIRS, which
   lie side by side, find most of what there is. */
DEMINER_INLINE int apply_pairs(Sweep *known, int rule) {
    Bitboard undecided, mine_rows[3], safe_rows[3];
    Numbers need[STRIPES], slack[STRIPES];
    ClueSets sets;
    EACH_STRIPE(s) {
        undecided.stripe[s] = known->covered.stripe[s] & ~known->mines.stripe[s];
        need[s] = need_of(known, s), slack[s] = slack_of(known, s);
    }
    sets.undecided = padded(&undecided);
    sort_by_value(known, need, rule == NEAR_PAIRS ? 3 : 2, sets.need);
    sort_by_value(known, slack, rule == NEAR_PAIRS ? 3 : 2, sets.slack);
    for (int s = 0; s < STRIPES; s++) {
        Lines mines = {0}, safe = {0};
        if (rule == NEAR_PAIRS) {
            compare_round(&sets, s, 0, 1, &mines, &safe);
        } else { /* Clues two steps apart on a diagonal share too little. */
            compare_round(&sets, s, 1, 1, &mines, &safe);
            compare_round(&sets, s, 0, 2, &mines, &safe);
            compare_round(&sets, s, 1, 2, &mines, &safe);
            compare_round(&sets, s, 2, 1, &mines, &safe);
        }
        draw_lines(&mines, s, mine_rows);
        draw_lines(&safe, s, safe_rows);
    }
    Vector proved = {0};
    EACH_STRIPE(s) {
        const Vector mines = cells_drawn(mine_rows, s) & undecided.stripe[s];
        const Vector safe = cells_drawn(safe_rows, s) & undecided.stripe[s];
        known->mines.stripe[s] |= mines;
        known->covered.stripe[s] ^= safe;
        proved |= mines | safe;
    }
    return !is_zero(proved);
}

#endif
