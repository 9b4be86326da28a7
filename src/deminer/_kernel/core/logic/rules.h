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

/* ---- Two clues, once `apply_one_clue` proves no more ----
 *
 * If a clue needs as many more mines than another as it has cells of its own, those cells are mines
 * and the other's own cells are safe. Each function returns whether it proved any.
 */

DEMINER_INLINE Bitboard undecided_in(const Sweep *known) {
    Bitboard undecided;
    EACH_STRIPE(s) undecided.stripe[s] = known->covered.stripe[s] & ~known->mines.stripe[s];
    return undecided;
}

DEMINER_INLINE int take_proved(Sweep *known, const Bitboard *mines, const Bitboard *safe) {
    Vector proved = {0};
    EACH_STRIPE(s) {
        const Vector undecided = known->covered.stripe[s] & ~known->mines.stripe[s];
        known->mines.stripe[s] |= mines->stripe[s] & undecided;
        known->covered.stripe[s] ^= safe->stripe[s] & undecided;
        proved |= (mines->stripe[s] | safe->stripe[s]) & undecided;
    }
    return !is_zero(proved);
}

/* The clues that need as many more mines than the clue beside them as the line of three cells on
   their other side has. `line` is that count, in two digits; three digits tell the needs apart. */
DEMINER_INLINE Vector exceeds_by_line(const Sweep *known, const Bitboard *need,
                                      const Bitboard *line, int s, int down, int right) {
    Vector differ = {0}, carry = {0};
    EACH(k, 0, 2) {
        const Vector own = k < 2 ? look(&line[k], s, -down, -right) : (Vector){0};
        differ |= need[k].stripe[s] ^ add_bits(look(&need[k], s, down, right), own, carry, &carry);
    }
    return known->clues.stripe[s] & look(&known->clues, s, down, right) & ~differ;
}

/* Clues that lie side by side, which find most of what there is. */
static int apply_near_pairs(Sweep *known) {
    const Bitboard undecided = undecided_in(known);
    Bitboard need[3], in_row[2], in_column[2], up, down, mine_columns, safe_columns, mines, safe;
    EACH_STRIPE(s) {
        const Numbers numbers = need_of(known, s);
        EACH(k, 0, 2) need[k].stripe[s] = numbers.digit[k];
        in_row[0].stripe[s] = add_along_rows(undecided.stripe[s], &in_row[1].stripe[s]);
        in_column[0].stripe[s] = add_down_columns(&undecided, s, &in_column[1].stripe[s]);
    }
    EACH_STRIPE(s) { /* The mines lie one step away from the other clue; the safe cells, two on. */
        const Vector left = exceeds_by_line(known, need, in_column, s, 0, -1);
        const Vector right = exceeds_by_line(known, need, in_column, s, 0, 1);
        mine_columns.stripe[s] = shift_lanes(left, -1) | shift_lanes(right, 1);
        safe_columns.stripe[s] = shift_lanes(left, 2) | shift_lanes(right, -2);
        up.stripe[s] = exceeds_by_line(known, need, in_row, s, -1, 0);
        down.stripe[s] = exceeds_by_line(known, need, in_row, s, 1, 0);
    }
    EACH_STRIPE(s) {
        mines.stripe[s] = widen_columns(&mine_columns, s) |
                          widen_rows(look(&up, s, -1, 0) | look(&down, s, 1, 0));
        safe.stripe[s] = widen_columns(&safe_columns, s) |
                         widen_rows(look(&up, s, 2, 0) | look(&down, s, -2, 0));
    }
    return take_proved(known, &mines, &safe);
}

/* Clues that are further apart share at most three cells, so it is quicker to count those. They
   must be as many as the one clue's slack plus the other's need. */

typedef struct { /* a set with two more stripes at either end, so that a look is a load */
    Vector stripe[STRIPES + 4];
} Padded;

DEMINER_INLINE Padded padded(const Bitboard *set) {
    Padded result;
    EACH(s, -2, STRIPES + 1) result.stripe[s + 2] = look(set, s, 0, 0);
    return result;
}

DEMINER_INLINE Vector peek(const Padded *set, int s, int down, int right) {
    return shift_lanes(set->stripe[s + 2 + down], right);
}

typedef struct { /* The clues whose need, or slack, is 1 or 2 are at 0 and 1. */
    Padded undecided, need[2], slack[2];
} ClueSets;

typedef struct { /* the clues that decide the whole of a row, or a column, of their 3x3 block */
    Vector row[3], column[3];
} Lines;

DEMINER_INLINE void sort_by_value(const Sweep *known, const Numbers *numbers, Padded *sets) {
    EACH(value, 1, 2) {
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
    Vector at_least[4] = {0}, proves_mines = {0}, proves_safe = {0}; /* by the cells shared */
    at_least[0] = ~at_least[0];
    int most = 0;
    EACH(row, -1, 1) EACH(col, -1, 1) {
        const int is_clue = (row == 0 && col == 0) || (row == down && col == right);
        if (is_clue || !is_beside(row, down) || !is_beside(col, right)) continue;
        const Vector shared = peek(&sets->undecided, s, row, col);
        EACH(k, 0, 2) at_least[3 - k] |= at_least[2 - k] & shared;
        most++;
    }
    EACH(own, 1, 2) EACH(other, 1, 2) {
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

static int apply_far_pairs(Sweep *known) {
    const Bitboard undecided = undecided_in(known);
    Bitboard mine_rows[3], safe_rows[3], all_mines, all_safe;
    Numbers need[STRIPES], slack[STRIPES];
    ClueSets sets;
    EACH_STRIPE(s) need[s] = need_of(known, s), slack[s] = slack_of(known, s);
    sets.undecided = padded(&undecided);
    sort_by_value(known, need, sets.need);
    sort_by_value(known, slack, sets.slack);
    for (int s = 0; s < STRIPES; s++) { /* Clues two steps apart on a diagonal share too little. */
        Lines mines = {0}, safe = {0};
        compare_round(&sets, s, 1, 1, &mines, &safe);
        compare_round(&sets, s, 0, 2, &mines, &safe);
        compare_round(&sets, s, 1, 2, &mines, &safe);
        compare_round(&sets, s, 2, 1, &mines, &safe);
        draw_lines(&mines, s, mine_rows);
        draw_lines(&safe, s, safe_rows);
    }
    EACH_STRIPE(s) {
        all_mines.stripe[s] = cells_drawn(mine_rows, s);
        all_safe.stripe[s] = cells_drawn(safe_rows, s);
    }
    return take_proved(known, &all_mines, &all_safe);
}

#endif
