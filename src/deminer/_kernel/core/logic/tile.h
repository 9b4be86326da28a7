/* A tile of a sweep, and its way from and to the planes of a Knowledge. */
#ifndef DEMINER_TILE_H
#define DEMINER_TILE_H

#include "boards/referee.h"
#include "logic/knowledge.h"
#include "logic/rules.h"

typedef struct { /* what only the referee sees */
    Bitboard may_show;        /* the cells that are clues once they are not covered */
    Numbers numbers[STRIPES]; /* what those would then need */
    Bitboard barred;          /* mines, and cells that were open already */
} Unseen;

struct Tile {
    Sweep known;
    Unseen unseen;
    Bitboard undecided; /* when it was loaded */
    Bitboard announced; /* the decided cells that the tiles round it have heard of */

    Bitboard cells;    /* those of the board */
    Bitboard inner;    /* those whose neighbours all lie in the tile */
    Bitboard owned;    /* those that no other tile writes back */
    int row, col;      /* among the tiles */
    int corner;        /* its first cell in the planes; 0 until these are set */
    int height, width; /* of its part of the board, the way that the board lies */

    int64_t sweep;
    unsigned queued; /* a bit for each rule */
    Tile *next_queued[SWEEP_RULES], *next_loaded;
};

typedef char tile_fits_its_memory[sizeof(Tile) <= TILE_BYTES ? 1 : -1];

DEMINER_INLINE int least(int a, int b) { return a < b ? a : b; }

static void place_tile(Tile *tile, const Knowledge *known, int row, int col) {
    const Tiling *tiling = known->tiling;
    const int top = row * ROW_STEP, left = col * COLUMN_STEP, sideways = tiling->sideways;
    const int rows = least(TILE_ROWS, (sideways ? known->width : known->height) - top);
    const int columns = least(TILE_COLUMNS, (sideways ? known->height : known->width) - left);
    const int above = row > 0, below = row < tiling->down - 1;
    const int before = col > 0, after = col < tiling->across - 1;
    tile->cells = rectangle(0, rows, 0, columns);
    tile->inner = rectangle(above, rows - below, before, columns - after);
    tile->owned = rectangle(2 * above, rows - 2 * below, 2 * before, columns - 2 * after);
    tile->row = row, tile->col = col;
    tile->corner = (2 + (sideways ? left : top)) * known->stride + 2 + (sideways ? top : left);
    tile->height = sideways ? columns : rows, tile->width = sideways ? rows : columns;
}

/* ---- A set as words, one for each of the board's rows in the tile ---- */

DEMINER_INLINE Bitboard from_board_rows(uint32_t *words, int sideways) {
    if (!sideways) return from_words(words);
    for (int row = 0; row < TILE_ROWS; row++) {
        words[row] = (uint16_t)words[row] | words[TILE_ROWS + row] << TILE_ROWS;
    }
    return transpose_halves(from_words(words));
}

DEMINER_INLINE void to_board_rows(Bitboard set, int sideways, uint32_t *words) {
    if (sideways) set = transpose_halves(set);
    to_words(&set, words);
    for (int row = 0; sideways && row < TILE_ROWS; row++) {
        words[TILE_ROWS + row] = words[row] >> TILE_ROWS;
        words[row] &= (1u << TILE_ROWS) - 1;
    }
}

/* Writes the set's cells as indices in the planes, and returns how many they are. */
static int list_tile_cells(const Knowledge *known, const Tile *tile, const Bitboard *set,
                           int32_t *cells) {
    const int sideways = known->tiling->sideways, count = cells_in(set);
    const int down = sideways ? 1 : known->stride, right = sideways ? known->stride : 1;
    const int corner = tile->corner;
    uint32_t words[TILE_ROWS], rows = 0;
    to_words(set, words);
    for (int row = 0; row < TILE_ROWS; row++) rows |= (uint32_t)(words[row] != 0) << row;
    for (int index = 0; index < count; index++) { /* One loop is mispredicted only once. */
        const int row = lowest_bit(rows);
        cells[index] = corner + row * down + lowest_bit(words[row]) * right;
        words[row] &= words[row] - 1;
        rows &= rows - (words[row] == 0);
    }
    return count;
}

/* ---- Loading ---- */

enum { READ_UNDECIDED = 4 /* after the digits of the need */, READ_LIVE, READ_BARRED, READ_SETS };

/* With a referee, an undecided cell is read with the need that it would have once opened. */
DEMINER_INLINE void read_planes(const Knowledge *known, const Tile *tile, const uint8_t *numbers,
                                uint32_t (*words)[TILE_COLUMNS]) {
    const uint8_t *state = known->state, *live = known->live;
    const int8_t *needs = known->need;
    const ptrdiff_t stride = known->stride, height = tile->height;
    for (int col = 0; col < TILE_COLUMNS && col < tile->width; col += VECTOR_BYTES) {
        for (ptrdiff_t row = 0, at = tile->corner + col; row < height; row++, at += stride) {
            const Vector undecided = zero_bytes(load_vector(state + at));
            Vector need = load_vector(needs + at);
            uint32_t bits[READ_SETS] = {0};
            if (numbers) {
                const Vector number = load_vector(numbers + at);
                need = add_bytes(need, number & undecided);
                bits[READ_BARRED] = gather_bits(number | shift_lanes(number, 1), MINED_BIT);
            }
            EACH(k, 0, 3) bits[k] = gather_bits(need, k);
            bits[READ_UNDECIDED] = gather_bits(undecided, 7);
            bits[READ_LIVE] = gather_bits(load_vector(live + at), 0);
            EACH(k, 0, READ_SETS - 1) {
                words[k][row] = (col ? words[k][row] : 0) | bits[k] << col;
            }
        }
    }
}

static void load_tile(Tile *tile, const Knowledge *known, const Referee *referee) {
    const int sideways = known->tiling->sideways;
    uint32_t words[READ_SETS][TILE_COLUMNS];
    Bitboard sets[READ_SETS];
    EACH(k, 0, 2 * READ_SETS - 1) memset((char *)words + 64 * k, 0, 64); /* with no call */
    if (referee) read_planes(known, tile, referee->numbers, words);
    else read_planes(known, tile, NULL, words);
    for (int k = 0; k < READ_SETS; k++) sets[k] = from_board_rows(words[k], sideways);
    EACH_STRIPE(s) {
        sets[READ_UNDECIDED].stripe[s] &= tile->cells.stripe[s];
        Vector may_show = sets[READ_LIVE].stripe[s];
        if (referee) may_show |= sets[READ_UNDECIDED].stripe[s];
        tile->unseen.may_show.stripe[s] = may_show &= tile->inner.stripe[s];
        EACH(k, 0, 3) tile->unseen.numbers[s].digit[k] = sets[k].stripe[s] & may_show;
    }
    tile->unseen.barred = sets[READ_BARRED];
    tile->undecided = tile->known.covered = sets[READ_UNDECIDED];
    tile->announced = tile->known.mines = (Bitboard){0};
}

/* ---- Storing ---- */

typedef struct { /* a row of cells, as each cell of that row or of one beside it sees them */
    Vector left, own, right; /* 1 if the cell in that column is one of them */
} Nearby;

DEMINER_INLINE Nearby nearby(uint32_t word, int col) {
    return (Nearby){spread_flags(word << 1 >> col), spread_flags(word >> col),
                    spread_flags(word >> 1 >> col)};
}

/* No sum or shift of these flags leaves its byte, so those of whole lanes serve. */
DEMINER_INLINE Vector as_bits(Nearby row) { return row.left | row.own << 1 | row.right << 2; }
DEMINER_INLINE Vector as_count(Nearby row) { return row.left + row.own + row.right; }

/* Only changes are written, so a vector may run on into the next rows of a narrow board. The words
   have an empty row at either end. */
DEMINER_INLINE void write_planes(Knowledge *known, const Tile *tile, uint8_t *numbers,
                                 const uint32_t *decided_rows, const uint32_t *mine_rows) {
    uint8_t *states = known->state, *arounds = known->around, *lives = known->live;
    int8_t *needs = known->need;
    const ptrdiff_t stride = known->stride;
    ptrdiff_t first = 0, last = tile->height - 1;
    uint32_t columns = 0;
    while (!(decided_rows[first] | decided_rows[first + 1])) first++;
    while (!(decided_rows[last] | decided_rows[last - 1])) last--;
    for (ptrdiff_t row = first; VECTOR_BYTES < TILE_COLUMNS && row <= last; row++) {
        columns |= decided_rows[row] << 1 | decided_rows[row] | decided_rows[row] >> 1;
    }
    for (int col = 0; col < TILE_COLUMNS && col < tile->width; col += VECTOR_BYTES) {
        if (VECTOR_BYTES < TILE_COLUMNS && !(columns >> col << (32 - VECTOR_BYTES))) continue;
        Nearby decided[3] = {0}, mines[3] = {0}; /* the rows above, here and below */
        decided[2] = nearby(decided_rows[first], col), mines[2] = nearby(mine_rows[first], col);
        for (ptrdiff_t row = first, at = tile->corner + row * stride + col; row <= last;
             row++, at += stride) {
            EACH(k, 0, 1) decided[k] = decided[k + 1], mines[k] = mines[k + 1];
            decided[2] = nearby(decided_rows[row + 1], col);
            mines[2] = nearby(mine_rows[row + 1], col);
            const Vector mined = mines[1].own, safe = decided[1].own ^ mined;
            const Vector gone = as_bits(decided[0]) | decided[1].left << 3 | decided[1].right << 4 |
                                as_bits(decided[2]) << 5;
            const Vector around = load_vector(arounds + at) & ~gone;
            const Vector met = as_count(mines[0]) + as_count(mines[1]) + as_count(mines[2]) - mined;
            Vector need = ~add_bytes(~load_vector(needs + at), met); /* less those mines */
            Vector state = load_vector(states + at) | mined << 1 | safe; /* MINE and SAFE */
            Vector live = load_vector(lives + at);
            if (numbers) {
                const Vector number = load_vector(numbers + at);
                store_vector(numbers + at, number | safe << (MINED_BIT + 1));
                need = add_bytes(need, number & ((safe << 4) - safe));
                state |= safe << 1; /* OPEN */
                live |= safe;
            }
            store_vector(states + at, state);
            store_vector(arounds + at, around);
            store_vector(needs + at, need);
            store_vector(lives + at, live & ~zero_bytes(around));
        }
    }
}

/* The cells that the sweep has proved safe. */
DEMINER_INLINE Bitboard cleared_in(const Tile *tile, const Bitboard *among) {
    Bitboard cleared;
    EACH_STRIPE(s) {
        cleared.stripe[s] = tile->undecided.stripe[s] & ~tile->known.covered.stripe[s];
        cleared.stripe[s] &= among->stripe[s];
    }
    return cleared;
}

/* Writes what was proved of the tile's own cells. A referee opens the safe ones. */
static void store_tile(const Tile *tile, Knowledge *known, Referee *referee) {
    const Bitboard cleared = cleared_in(tile, &tile->owned);
    Bitboard mines, decided;
    EACH_STRIPE(s) {
        mines.stripe[s] = tile->known.mines.stripe[s] & tile->owned.stripe[s];
        decided.stripe[s] = mines.stripe[s] | cleared.stripe[s];
    }
    if (is_empty(&decided)) return;
    uint32_t decided_rows[TILE_COLUMNS + 2] = {0}, mine_rows[TILE_COLUMNS + 2] = {0};
    to_board_rows(decided, known->tiling->sideways, decided_rows + 1);
    to_board_rows(mines, known->tiling->sideways, mine_rows + 1);
    const int mine_count = cells_in(&mines), safe_count = cells_in(&cleared);
    known->undecided -= mine_count + safe_count;
    known->mines_left -= mine_count;
    if (referee) {
        write_planes(known, tile, referee->numbers, decided_rows + 1, mine_rows + 1);
        known->opened += safe_count;
        referee->safe_left -= safe_count;
    } else {
        write_planes(known, tile, NULL, decided_rows + 1, mine_rows + 1);
    }
}

#endif
