/* The networks' inputs, each named once. `features` computes them and `network` reads them.
 *
 * A cell is "uncertain" if its chance of a mine is neither 0 nor 1. A "wall" is a cell that will
 * never show a number: a mine, or the border.
 */
#ifndef DEMINER_INPUTS_H
#define DEMINER_INPUTS_H

#include <stdint.h>

/* A cell's categorical inputs. Each value of each has a row of weights to itself. */
enum {
    TAG_NEIGHBOURS,  /* how many are in the interior, and how many on the frontier */
    TAG_SHAPE,       /* uncertain neighbours at its sides and at its corners, and borders */
    TAG_NEWS,        /* safe and open neighbours, and those too deep inside to be described */
    TAG_TIGHT_CLUES, /* the clues beside it with two, three and four uncertain cells */
    TAG_LIKEST_CLUE, /* how the clue most like its neighbours differs from them */
    TAG_NEXT_CLUE,   /* and the next most like */
    TAG_PATCH,       /* the size and the lowest risk of its patch */
    TAG_PATCH_MINES, /* how many the patch holds, and whether that is certain */
    TAG_TRACT,       /* its tract's size and safe cells, and whether that is the mainland */
    TAGS
};

enum {
    CELL_KINDS = 3, /* safe, frontier and interior: each has rows of its own */
    TAG_RANGE = 82, /* the values of one tag, for one kind */
    TAG_ROWS = TAGS * CELL_KINDS * TAG_RANGE
};

/* A cell's numerical inputs, each scaled to make good use of a byte. */
enum {
    REAL_RISK,
    REAL_IS_HALF,
    REAL_NEAR_SAFEST, /* highest on the safest cell, and 0 from an eighth riskier on */
    REAL_VERY_NEAR_SAFEST,
    REAL_MEAN_NUMBER,
    REAL_NUMBER_VARIANCE,
    REAL_BLANK_CHANCE, /* that no uncertain neighbour is a mine, */
    REAL_FULL_CHANCE,  /* and that all are */
    REAL_EQUAL_NEIGHBOURS,    /* those with its chance, */
    REAL_OPPOSITE_NEIGHBOURS, /* and those with 1 less its chance */
    REAL_RISKIEST_NEIGHBOUR,
    REAL_PAIR_WALLED,    /* Coming 50/50s: the chance that its likeliest pair is walled in, */
    REAL_PAIRS_SPLIT,    /* that a walled pair holds one mine, */
    REAL_PAIRS_LINKED,   /* the same where the two chances sum to 1, */
    REAL_SQUARES_WALLED, /* and likewise for squares of four */
    REAL_SQUARES_CROSSED,
    REAL_PATCH_SHARE, /* 1 / the size of its patch */
    REAL_PATCH_LOWEST_RISK,
    REAL_TRACT_LOWEST_RISK,
    REAL_NEAR_TRACTS_SAFEST,
    REAL_TWINS,     /* boxes of one cell with just its chance, its own too, */
    REAL_OPPOSITES, /* and those with 1 less its chance. Most stand or fall with it. */
    REALS
};

/* The whole board's inputs, each scaled to lie near 1. */
enum {
    FIGURE_NARROWNESS,
    FIGURE_HAS_SAFE, /* Only safe cells beside an uncertain one count. */
    FIGURE_SAFE_CELLS,
    FIGURE_LOWEST_RISK,
    FIGURE_SECOND_RISK,
    FIGURE_LOWEST_RISK_NOW, /* These two are 0 while there is a safe cell. */
    FIGURE_SECOND_RISK_NOW,
    FIGURE_DENSITY, /* of the interior */
    FIGURE_INTERIOR_CELLS,
    FIGURE_INTERIOR_MINES,
    FIGURE_INTERIOR_CLUMPS, /* as many as three mines make by chance, */
    FIGURE_INTERIOR_TRAPS,  /* and as seven do */
    FIGURE_SMALL_INTERIOR,
    FIGURE_TINY_INTERIOR,
    FIGURE_FEW_INTERIOR_MINES,
    FIGURE_BITS, /* log2 of the layouts */
    FIGURE_FEW_BITS,
    FIGURE_VERY_FEW_BITS,
    FIGURE_EDGE_CELLS, /* of the interior */
    FIGURE_EDGE_CLUMPS,
    FIGURE_CORNER_CELLS,
    FIGURE_CORNER_BLANKS,
    FIGURE_FRONTIER_CELLS,
    FIGURE_FEW_FRONTIER_CELLS,
    FIGURE_MAINLAND_CELLS,
    FIGURE_MAINLAND_SAFE_CELLS,
    FIGURE_MAINLAND_RISK,     /* the lowest, */
    FIGURE_MAINLAND_RISK_NOW, /* and the same unless it has a safe cell */
    FIGURE_TRACTS,            /* These four are of the tracts beside the mainland. */
    FIGURE_TRACT_CELLS,
    FIGURE_SMALL_TRACT_RISKS, /* the sum of their risks now */
    FIGURE_LARGE_TRACT_RISKS,
    FIGURES
};

typedef struct {
    uint16_t tags[TAGS];    /* rows of the first layer */
    uint16_t neighbours[8]; /* 1 + the index of each neighbour's traits, or 0 */
    uint8_t reals[REALS];
} Traits;

static inline int has_deep_neighbour(const Traits *traits) {
    return traits->tags[TAG_NEWS] % TAG_RANGE % 4 != 0;
}

#endif
