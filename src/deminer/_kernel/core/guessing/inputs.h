/* The networks' input features, each named once. `features` extracts them and `network` reads them.
 *
 * A cell's "risk" is its chance of a mine, and it is "uncertain" if that is neither 0 nor 1. A
 * "wall" is a cell that will never show a number: a mine, or the border. Only "selected" cells
 * have features; `features.pxd` says which those are. `cluster_features.pxd` and
 * `region_features.pxd` define clusters and regions.
 */
#ifndef DEMINER_INPUTS_H
#define DEMINER_INPUTS_H

#include <stdint.h>

/* A cell's sparse, or categorical, features. Each value selects a row of the embedding table. */
enum {
    SPARSE_NEIGHBOURS,    /* how many are in the interior, and how many on the frontier */
    SPARSE_SHAPE,         /* uncertain neighbours at its sides and at its corners, and borders */
    SPARSE_SURROUNDINGS,  /* safe neighbours, open ones, and unselected ones in the interior */
    SPARSE_TIGHT_CLUES,   /* the clues beside it with two, three and four uncertain cells */
    SPARSE_CLOSEST_CLUE,  /* how its neighbours differ from the cells of the most similar clue */
    SPARSE_NEXT_CLUE,     /* the same for the second most similar */
    SPARSE_CLUSTER,       /* its cluster's size and lowest risk */
    SPARSE_CLUSTER_MINES, /* its cluster's expected mines, and whether that is a whole number */
    SPARSE_REGION,        /* its region's size and safe cells, and whether it is the largest */
    SPARSE_FEATURES
};

enum {
    CELL_KINDS = 3,    /* safe, frontier and interior: each has embeddings of its own */
    SPARSE_RANGE = 82, /* the values of one feature, for one kind */
    EMBEDDING_ROWS = SPARSE_FEATURES * CELL_KINDS * SPARSE_RANGE
};

/* A cell's dense, or numerical, features, each scaled to fill a byte. */
enum {
    DENSE_RISK,
    DENSE_IS_HALF,
    DENSE_NEAR_SAFEST, /* highest on the safest cell, and 0 from an eighth riskier on */
    DENSE_VERY_NEAR_SAFEST,
    DENSE_MEAN_NUMBER, /* that it would show */
    DENSE_NUMBER_VARIANCE,
    DENSE_BLANK_CHANCE,        /* that no uncertain neighbour is a mine */
    DENSE_FULL_CHANCE,         /* that all of them are */
    DENSE_EQUAL_NEIGHBOURS,    /* those with its risk */
    DENSE_OPPOSITE_NEIGHBOURS, /* those with 1 less its risk */
    DENSE_RISKIEST_NEIGHBOUR,
    DENSE_PAIR_WALLED,     /* 50/50 threats: the chance that it and a neighbour are walled in */
    DENSE_PAIRS_SPLIT,     /* that such a pair holds one mine */
    DENSE_PAIRS_OPPOSITE,  /* that it is walled in, times how nearly its two risks sum to 1 */
    DENSE_SQUARES_WALLED,  /* that it lies in a walled square of four */
    DENSE_SQUARES_CROSSED, /* that such a square holds two mines, on a diagonal */
    DENSE_CLUSTER_SHARE,   /* 1 / its cluster's size */
    DENSE_CLUSTER_LOWEST_RISK,
    DENSE_REGION_LOWEST_RISK,
    DENSE_NEAR_REGION_SAFEST,
    DENSE_LINKED_CELLS,   /* one-cell boxes with exactly its risk: usually safe when it is */
    DENSE_OPPOSITE_CELLS, /* those with 1 less its risk: usually mines when it is safe */
    DENSE_FEATURES
};

/* The whole board's features, each scaled to lie near 1. A risk "now" is that of a guess which
 * cannot be put off, and so is 0 while there is a safe cell. A count that is called small, tiny or
 * few is given as a reciprocal, which tells low counts apart. */
enum {
    BOARD_NARROWNESS,
    BOARD_HAS_SAFE, /* Only safe cells beside an uncertain one count. */
    BOARD_SAFE_CELLS,
    BOARD_LOWEST_RISK,
    BOARD_SECOND_RISK,
    BOARD_LOWEST_RISK_NOW,
    BOARD_SECOND_RISK_NOW,
    BOARD_DENSITY, /* of the interior */
    BOARD_INTERIOR_CELLS,
    BOARD_INTERIOR_MINES,
    BOARD_INTERIOR_3_MINE_PATTERNS, /* cells x density^3: how often a given pattern occurs */
    BOARD_INTERIOR_7_MINE_PATTERNS, /* cells x density^7 */
    BOARD_SMALL_INTERIOR,
    BOARD_TINY_INTERIOR,
    BOARD_FEW_INTERIOR_MINES,
    BOARD_LOG_LAYOUTS,
    BOARD_FEW_LAYOUTS,
    BOARD_VERY_FEW_LAYOUTS,
    BOARD_EDGE_CELLS, /* of the interior */
    BOARD_EDGE_3_MINE_PATTERNS,
    BOARD_CORNER_CELLS,
    BOARD_CORNER_BLANKS, /* the corners that are expected to show a 0 */
    BOARD_FRONTIER_CELLS,
    BOARD_FEW_FRONTIER_CELLS,
    BOARD_SMALL_MAIN_REGION, /* The main region is the largest. */
    BOARD_MAIN_SAFE_CELLS,
    BOARD_MAIN_LOWEST_RISK,
    BOARD_MAIN_LOWEST_RISK_NOW,
    BOARD_OTHER_REGIONS,
    BOARD_OTHER_REGION_CELLS,
    BOARD_SMALL_REGION_RISKS, /* the sum of the other regions' lowest risks now, by size */
    BOARD_LARGE_REGION_RISKS,
    BOARD_FEATURES
};

typedef struct {
    uint16_t sparse[SPARSE_FEATURES]; /* rows of the embedding table */
    uint16_t neighbours[8];           /* 1 + each one's index among the selected cells, or 0 */
    uint8_t dense[DENSE_FEATURES];
} CellFeatures;

/* Whether the cell touches an interior cell that is not selected. */
static inline int has_deep_neighbour(const CellFeatures *cell) {
    return cell->sparse[SPARSE_SURROUNDINGS] % SPARSE_RANGE % 4 != 0;
}

#endif
