/* A sweep is bit-parallel constraint propagation over a board of any size.
 *
 * A tile is loaded when something changes in it. It applies the rules until they prove no more, and
 * tells the tiles that overlap it, which then wait for their turn. The planes of the Knowledge are
 * written once, at the end. `simd/routines.h` says what the routines do for their callers.
 */
#ifndef DEMINER_SWEEP_H
#define DEMINER_SWEEP_H

#include "logic/tile.h"

static inline void enqueue(Tiling *tiling, Tile *tile, int rule) {
    if (tile->queued >> rule & 1) return;
    tile->queued |= 1u << rule;
    tile->next_queued[rule] = NULL;
    *(tiling->first[rule] ? &tiling->last[rule]->next_queued[rule] : &tiling->first[rule]) = tile;
    tiling->last[rule] = tile;
}

DEMINER_INLINE Tile *dequeue(Tiling *tiling, int rule) {
    Tile *tile = tiling->first[rule];
    tiling->first[rule] = tile->next_queued[rule];
    tile->queued ^= 1u << rule;
    return tile;
}

/* A tile, which is loaded if this sweep has not met it before. */
static inline Tile *tile_at(const Knowledge *known, const Referee *referee, int row, int col) {
    Tiling *tiling = known->tiling;
    Tile *tile = &tiling->tiles[row * tiling->across + col];
    if (tile->sweep != tiling->sweep) {
        if (!tile->corner) place_tile(tile, known, row, col);
        load_tile(tile, known, referee);
        tile->sweep = tiling->sweep, tile->queued = 0;
        tile->next_loaded = tiling->loaded, tiling->loaded = tile;
        enqueue(tiling, tile, ONE_CLUE);
    }
    return tile;
}

typedef struct { /* a cell, the way that the tiles lie, and the first and last tiles that hold it */
    int row, col, top, bottom, left, right;
} Holders;

DEMINER_INLINE Holders holders_of(const Knowledge *known, int cell) {
    const Tiling *tiling = known->tiling;
    const int board_row = cell / known->stride - 2, board_col = cell % known->stride - 2;
    const int row = tiling->sideways ? board_col : board_row;
    const int col = tiling->sideways ? board_row : board_col;
    const int bottom = least(row / ROW_STEP, tiling->down - 1);
    const int right = least(col / COLUMN_STEP, tiling->across - 1);
    const int top = (row - TILE_OVERLAP) / ROW_STEP, left = (col - TILE_OVERLAP) / COLUMN_STEP;
    return (Holders){row, col, top, bottom, left, right};
}

/* Loads the tiles that hold these clues, or all tiles if there are few beside so many clues. */
static void wake_tiles(const Knowledge *known, const Referee *referee, const int32_t *clues,
                       int count) {
    const Tiling *tiling = known->tiling;
    const int tiles = tiling->down * tiling->across;
    const int wakes_all = count > 32 * (tiles - 1);
    for (int index = 0; index < (wakes_all ? 1 : count); index++) {
        const Holders held = wakes_all ? (Holders){0, 0, 0, tiling->down - 1, 0, tiling->across - 1}
                                       : holders_of(known, clues[index]);
        for (int row = held.top; row <= held.bottom; row++) {
            for (int col = held.left; col <= held.right; col++) tile_at(known, referee, row, col);
        }
    }
}

/* Tells the tile a step away what is news in the cells that the two share. */
DEMINER_INLINE void tell_tile(const Knowledge *known, const Referee *referee, const Tile *from,
                              const Bitboard *news, int down, int right) {
    Bitboard heard;
    EACH_STRIPE(s) heard.stripe[s] = look(news, s, down * ROW_STEP, right * COLUMN_STEP);
    if (is_empty(&heard)) return;
    Tile *tile = tile_at(known, referee, from->row + down, from->col + right);
    Vector changed = {0};
    EACH_STRIPE(s) {
        const Vector mines =
            heard.stripe[s] & look(&from->known.mines, s, down * ROW_STEP, right * COLUMN_STEP);
        const Vector safe = heard.stripe[s] ^ mines;
        changed |= (mines & ~tile->known.mines.stripe[s]) | (safe & tile->known.covered.stripe[s]);
        tile->known.mines.stripe[s] |= mines;
        tile->known.covered.stripe[s] &= ~safe;
    }
    if (!is_zero(changed)) enqueue(known->tiling, tile, ONE_CLUE);
}

/* A tile passes on what it has heard, so that news reaches those at its corners too. */
static void announce(const Knowledge *known, const Referee *referee, Tile *tile, Bitboard *news) {
    const Tiling *tiling = known->tiling;
    EACH_STRIPE(s) {
        const Vector safe = tile->undecided.stripe[s] & ~tile->known.covered.stripe[s];
        news->stripe[s] = (safe | tile->known.mines.stripe[s]) & ~tile->announced.stripe[s];
        tile->announced.stripe[s] |= news->stripe[s];
    }
    if (tile->row > 0) tell_tile(known, referee, tile, news, -1, 0);
    if (tile->col > 0) tell_tile(known, referee, tile, news, 0, -1);
    if (tile->row < tiling->down - 1) tell_tile(known, referee, tile, news, 1, 0);
    if (tile->col < tiling->across - 1) tell_tile(known, referee, tile, news, 0, 1);
}

/* The one place where the solver is told numbers: those of the cells that it has cleared. */
DEMINER_INLINE void show_numbers(const Unseen *unseen, Sweep *known) {
    EACH_STRIPE(s) {
        const Vector clues = unseen->may_show.stripe[s] & ~known->covered.stripe[s];
        known->clues.stripe[s] = clues;
        EACH(k, 0, 3) known->numbers[s].digit[k] = unseen->numbers[s].digit[k] & clues;
    }
}

/* Applies the one-clue rule once, or until it proves no more. Returns whether it may yet. */
static int follow_clues(Tile *tile, int once) {
    Sweep known = tile->known;
    int found;
    do {
        show_numbers(&tile->unseen, &known);
        found = apply_one_clue(&known);
    } while (found && !once);
    tile->known = known;
    return found;
}

static int has_frontier(const Sweep *known) {
    Vector frontier = {0};
    EACH_STRIPE(s) {
        frontier |= widened(&known->clues, s) & known->covered.stripe[s] & ~known->mines.stripe[s];
    }
    return !is_zero(frontier);
}

/* Gives one tile its turn at the cheapest rule that any waits for. Returns that tile, with what it
   proved or heard in `news`; or NULL once the rules prove no more. */
static Tile *take_turn(const Knowledge *known, const Referee *referee, int once, Bitboard *news) {
    Tiling *tiling = known->tiling;
    Tile *tile;
    for (;;) {
        if (tiling->first[ONE_CLUE]) {
            tile = dequeue(tiling, ONE_CLUE);
            break;
        }
        if (tiling->first[NEAR_PAIRS]) {
            tile = dequeue(tiling, NEAR_PAIRS);
            if (!has_frontier(&tile->known)) continue;
            if (apply_near_pairs(&tile->known)) break;
            enqueue(tiling, tile, FAR_PAIRS);
        } else if (tiling->first[FAR_PAIRS]) {
            tile = dequeue(tiling, FAR_PAIRS);
            if (has_frontier(&tile->known) && apply_far_pairs(&tile->known)) break;
        } else {
            return NULL;
        }
    }
    enqueue(tiling, tile, follow_clues(tile, once) ? ONE_CLUE : NEAR_PAIRS);
    announce(known, referee, tile, news);
    return tile;
}

/* The first cell that the referee would not open, or else SWEEP_CONFLICT or 0. */
static int find_fault(const Knowledge *known) {
    int32_t cells[TILE_ROWS * TILE_COLUMNS];
    int fault = 0;
    for (const Tile *tile = known->tiling->loaded; tile; tile = tile->next_loaded) {
        const Bitboard refused = cleared_in(tile, &tile->unseen.barred);
        if (!is_empty(&refused)) return list_tile_cells(known, tile, &refused, cells), cells[0];
        if (has_conflict(&tile->known)) fault = SWEEP_CONFLICT;
    }
    return fault;
}

static void store_tiles(Knowledge *known, Referee *referee) {
    for (int index = 0; index < known->unpaired_count; index++) {
        known->listed[known->unpaired[index]] = 0;
    }
    known->changed_count = known->unpaired_count = 0;
    for (const Tile *tile = known->tiling->loaded; tile; tile = tile->next_loaded) {
        store_tile(tile, known, referee);
    }
}

/* Makes the changed clues live. Returns 0 if one of them has no cells left for its need. */
static int revive_changed(const Knowledge *known) {
    const Knowledge own = *known; /* A byte store could alias the struct. */
    int unmet = 0;
    for (int index = 0; index < own.changed_count; index++) {
        const int32_t clue = own.changed[index];
        const int has_cells = own.around[clue] != 0;
        own.live[clue] = (uint8_t)has_cells;
        unmet |= own.need[clue] & (has_cells - 1);
    }
    return !unmet;
}

static int sweep(Knowledge *known, Referee *referee) {
    Bitboard news;
    int fault = SWEEP_CONFLICT;
    if (revive_changed(known)) {
        begin_sweep(known->tiling);
        wake_tiles(known, referee, known->changed, known->changed_count);
        wake_tiles(known, referee, known->unpaired, known->unpaired_count);
        while (take_turn(known, referee, 0, &news)) continue;
        fault = find_fault(known);
    }
    if (fault) {
        for (int index = 0; index < known->changed_count; index++) {
            known->live[known->changed[index]] = 0;
        }
        return fault;
    }
    store_tiles(known, referee);
    for (const Tile *tile = known->tiling->loaded; tile && !referee; tile = tile->next_loaded) {
        const Bitboard safe = cleared_in(tile, &tile->owned);
        known->safe_count += list_tile_cells(known, tile, &safe, known->safe + known->safe_count);
    }
    return 0;
}

/* ---- For a game whose numbers are told one by one ---- */

DEMINER_INLINE unsigned has_cell(const Bitboard *set, int byte, int bit) {
    return ((const uint8_t *)set)[byte] >> bit & 1;
}

DEMINER_INLINE void set_cell(void *set, int byte, int bit, unsigned value) {
    ((uint8_t *)set)[byte] |= (uint8_t)(value << bit);
}

static int tell_sweep(const Knowledge *known, int cell, int number) {
    const Holders held = holders_of(known, cell);
    unsigned is_mine = 0;
    if (!known->tiling->loaded) wake_tiles(known, NULL, known->unpaired, known->unpaired_count);
    for (int row = held.top; row <= held.bottom; row++) {
        for (int col = held.left; col <= held.right; col++) {
            Tile *tile = tile_at(known, NULL, row, col);
            const unsigned down = held.row - row * ROW_STEP, right = held.col - col * COLUMN_STEP;
            const int byte = byte_of(down, right), bit = right % 8;
            const unsigned need = (unsigned)(number + known->need[cell]);
            Vector *digits = tile->unseen.numbers[down % STRIPES].digit;
            ((uint8_t *)&tile->known.covered)[byte] &= (uint8_t) ~(1 << bit);
            is_mine |= has_cell(&tile->known.mines, byte, bit);
            set_cell(&tile->announced, byte, bit, 1);
            set_cell(&tile->unseen.may_show, byte, bit, has_cell(&tile->inner, byte, bit));
            EACH(k, 0, 3) set_cell(&digits[k], byte % VECTOR_BYTES, bit, need >> k & 1);
            enqueue(known->tiling, tile, ONE_CLUE);
        }
    }
    return !is_mine;
}

static int sweep_until_safe(Knowledge *known) {
    Bitboard news;
    for (const Tile *tile; (tile = take_turn(known, NULL, 1, &news));) {
        if (has_conflict(&tile->known)) return SWEEP_CONFLICT;
        const Bitboard safe = cleared_in(tile, &news);
        if (!is_empty(&safe)) return list_tile_cells(known, tile, &safe, known->safe);
    }
    store_tiles(known, NULL);
    return 0;
}

#endif
