/* A board is swept in tiles of 32 x 16 cells. Each overlaps the next by four, so that any two clues
 * that share a cell lie in some one tile with all their neighbours. */
#ifndef DEMINER_TILING_H
#define DEMINER_TILING_H

#include <stddef.h>
#include <stdint.h>

enum {
    TILE_ROWS = 16,
    TILE_COLUMNS = 32,
    TILE_OVERLAP = 4,
    ROW_STEP = TILE_ROWS - TILE_OVERLAP,
    COLUMN_STEP = TILE_COLUMNS - TILE_OVERLAP,
    TILE_ALIGNMENT = 64,
    TILE_BYTES = 20 * TILE_ALIGNMENT
};

/* The rules, from the cheapest. No tile tries one while any tile waits for a cheaper one. */
enum { ONE_CLUE, NEAR_PAIRS, FAR_PAIRS, SWEEP_RULES };

typedef struct Tile Tile;

typedef struct {
    Tile *tiles;
    int sideways;      /* whether a tile's rows are the board's columns */
    int down, across;  /* how many tiles there are, the way that their own rows lie */
    int64_t sweep;     /* its serial number. A tile with another one is out of date. */
    Tile *loaded;      /* a list of those that are not */
    Tile *first[SWEEP_RULES], *last[SWEEP_RULES]; /* the queue for each rule */
} Tiling;

static inline int tiles_along(int cells, int step) {
    return cells <= TILE_OVERLAP ? 1 : (cells - TILE_OVERLAP + step - 1) / step;
}

/* Lays the tiles whichever way takes fewer. Returns the bytes of zeros that they need. */
static inline size_t plan_tiling(Tiling *tiling, int height, int width) {
    const int upright = tiles_along(height, ROW_STEP) * tiles_along(width, COLUMN_STEP);
    tiling->sideways = tiles_along(width, ROW_STEP) * tiles_along(height, COLUMN_STEP) < upright;
    tiling->down = tiles_along(tiling->sideways ? width : height, ROW_STEP);
    tiling->across = tiles_along(tiling->sideways ? height : width, COLUMN_STEP);
    return (size_t)tiling->down * tiling->across * TILE_BYTES + TILE_ALIGNMENT;
}

static inline void place_tiles(Tiling *tiling, void *memory) {
    tiling->tiles = (Tile *)((char *)memory + (0 - (uintptr_t)memory) % TILE_ALIGNMENT);
}

/* Forgets whatever the tiles hold. */
static inline void begin_sweep(Tiling *tiling) {
    tiling->sweep++;
    tiling->loaded = NULL;
    for (int rule = 0; rule < SWEEP_RULES; rule++) tiling->first[rule] = NULL;
}

#endif
