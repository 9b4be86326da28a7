/* The two clues whose cells differ least from a cell's neighbours. The less they differ, the
 * likelier it is that the cell's number proves something, until with no difference it is dead.
 */
#ifndef DEMINER_CLUE_FEATURES_H
#define DEMINER_CLUE_FEATURES_H

#include "guessing/fill_planes.h"
#include "guessing/inputs.h"

enum {
    SQUARE = 5,      /* the side of the square whose clues can share a cell's neighbours */
    COLUMNS = 8,     /* that are worked on at once */
    NO_CLUE = 0xff00 /* sorts last, and leaves the feature at 0 */
};

#define EACH_COLUMN DEMINER_KEEP_LOOP DEMINER_NO_OVERLAP for (ptrdiff_t j = 0; j < COLUMNS; j++)

/* By the column of a neighbour: the columns of the square that touch it. */
static const uint16_t COLUMNS_BESIDE[3][COLUMNS] = {{1, 1, 1}, {0, 1, 1, 1}, {0, 0, 1, 1, 1}};

/* A sort key: how far the clue differs, then the feature's value. `itself` is 1 if the cell is one
 * of the clue's. */
DEMINER_INLINE uint16_t rank_clue(uint16_t cells, uint16_t neighbours, uint16_t shared,
                                  uint16_t itself) {
    uint16_t own = neighbours - shared, others = cells - shared - itself;
    uint16_t category = 16 * lesser(own, 4) + 4 * lesser(others, 3) + lesser(shared, 4);
    uint16_t overlaps = lesser(cells, shared); /* 0 if it is no clue, or shares nothing */
    return overlaps ? (uint16_t)((own + others) << 8 | category) : (uint16_t)NO_CLUE;
}

DEMINER_INLINE void add_closest_clues(const InputPlanes *planes, ptrdiff_t cell,
                                      CellFeatures *per_cell) {
    ptrdiff_t stride = planes->stride;
    const uint16_t *clues = planes->clue_cells + cell - 2 * stride - 2;
    const uint16_t *risk = planes->risk + cell;
    uint16_t neighbours = (planes->around[cell] & 15) + (planes->around[cell] >> 4);
    uint16_t ranks[SQUARE][COLUMNS], first = NO_CLUE, second = NO_CLUE;
    /* The lesser of a risk and a flag is 1 if the cell is uncertain and touches the column. */
    EACH_COLUMN {
        uint16_t left = COLUMNS_BESIDE[0][j], middle = COLUMNS_BESIDE[1][j];
        uint16_t right = COLUMNS_BESIDE[2][j], itself = lesser(risk[0], middle);
        uint16_t above = lesser(risk[-stride - 1], left) + lesser(risk[-stride], middle) +
                         lesser(risk[1 - stride], right);
        uint16_t beside = lesser(risk[-1], left) + lesser(risk[1], right);
        uint16_t below = lesser(risk[stride - 1], left) + lesser(risk[stride], middle) +
                         lesser(risk[stride + 1], right);
        ranks[0][j] = rank_clue(clues[j], neighbours, above, 0);
        ranks[1][j] = rank_clue(clues[stride + j], neighbours, above + beside, itself);
        ranks[2][j] = rank_clue(clues[2 * stride + j], neighbours, above + beside + below, itself);
        ranks[3][j] = rank_clue(clues[3 * stride + j], neighbours, beside + below, itself);
        ranks[4][j] = rank_clue(clues[4 * stride + j], neighbours, below, 0);
    }
    EACH_COLUMN for (int row = 0; row < SQUARE; row++) first = lesser(first, ranks[row][j]);
    EACH_COLUMN for (int row = 0; row < SQUARE; row++)
        second = lesser(second, ranks[row][j] | mask_of(ranks[row][j] == first));
    per_cell->sparse[SPARSE_CLOSEST_CLUE] += first & 255;
    per_cell->sparse[SPARSE_NEXT_CLUE] += second & 255;
}

/* Add the two features to the `chosen` cells. */
static void add_clue_features(const InputPlanes *planes, const int32_t *cells,
                                     const uint16_t *chosen, int count,
                                     CellFeatures *DEMINER_RESTRICT per_cell) {
    for (int index = 0; index < count; index++)
        add_closest_clues(planes, cells[chosen[index]], &per_cell[chosen[index]]);
}

#endif
