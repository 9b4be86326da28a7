/* Extracts the features that depend only on a cell's surroundings, for 16 cells at once. */
#ifndef DEMINER_FEATURES_H
#define DEMINER_FEATURES_H

#include "guessing/fill_planes.h"
#include "guessing/inputs.h"
#include "simd/vector.h"

enum {
    LANES = 16,                           /* cells in a vector */
    PATCH_SPARSE = SPARSE_CLOSEST_CLUE,    /* how many sparse features are extracted here, */
    PATCH_PAIRS = DENSE_CLUSTER_SHARE / 2, /* and how many pairs of dense ones */
    HALO = 2,                             /* how far from a cell its dense features look */
    PATCH_WIDTH = LANES - 2 * HALO,        /* the most, without its halo */
    STRIP_LANES = 12 * LANES              /* A lane's number must fit a byte. */
};

/* A row of the board seldom has more than a few selected cells. So patches of the planes round them
 * are copied side by side into a strip, which about halves the vectors to be worked on. */
typedef struct {
    uint16_t risk[3 * STRIP_LANES], wall[(2 * HALO + 1) * STRIP_LANES]; /* in rows */
    uint16_t pairs[PATCH_PAIRS][STRIP_LANES]; /* the result: two dense features to a word */
} PatchStrip;

#define EACH_LANE DEMINER_KEEP_LOOP DEMINER_NO_OVERLAP for (ptrdiff_t i = 0; i < LANES; i++)

/* The product of two chances. Rounding up keeps CERTAIN, and keeps gcc's lanes at 16 bits. */
DEMINER_INLINE uint16_t both(uint16_t a, uint16_t b) {
    return (uint16_t)((uint16_t)((uint32_t)a * b >> 16) + 1);
}

/* Two values, cut off at 255, as the word that holds them in that order in memory. */
DEMINER_INLINE uint16_t pair_up(uint16_t first, uint16_t second) {
    const union { uint16_t word; uint8_t bytes[2]; } order = {1};
    first = lesser(first, 255), second = lesser(second, 255);
    return (uint16_t)(order.bytes[0] ? first | second << 8 : second | first << 8);
}

typedef struct { /* of 50/50s, in the order of the features from DENSE_PAIR_WALLED on */
    uint16_t most, split, opposite, squares, crossed; /* All but `most` are sums of quarters. */
} Threats;

/* The threat of a 50/50 with the cell at `step`: the six cells that would tell the two apart must
 * all be walls. */
DEMINER_INLINE void add_pair_threat(const uint16_t *risk, const uint16_t *wall, ptrdiff_t step,
                                    ptrdiff_t across, Threats *threats) {
    uint16_t own = risk[0], other = risk[step], clear = ~own;
    uint16_t behind = both(both(wall[-step - across], wall[-step + across]), wall[-step]);
    uint16_t beyond = both(both(wall[2 * step - across], wall[2 * step + across]), wall[2 * step]);
    uint16_t sealed = both(behind, beyond) & ~mask_of(other == 0), quarter = sealed >> 2;
    threats->most = greater(threats->most, sealed);
    threats->split += both(quarter, both(own, ~other) + both(other, clear));
    threats->opposite += both(quarter, ~(greater(clear, other) - lesser(clear, other)));
}

/* Likewise for a square of four cells, whose diagonals only its four corner neighbours can tell. */
DEMINER_INLINE void add_square_threat(const uint16_t *risk, const uint16_t *wall, ptrdiff_t step,
                                      ptrdiff_t across, Threats *threats) {
    uint16_t a = risk[0], b = risk[step], c = risk[across], d = risk[step + across];
    uint16_t sealed = both(both(wall[-step - across], wall[2 * step + 2 * across]),
                           both(wall[2 * step - across], wall[-step + 2 * across]));
    uint16_t quarter = (sealed & ~mask_of(lesser(lesser(b, c), d) == 0)) >> 2;
    threats->squares += quarter;
    threats->crossed +=
        both(quarter, both(both(a, d), both(~b, ~c)) + both(both(b, c), both(~a, ~d)));
}

/* A product over the eight neighbours, in an order that no turn or flip of the board changes. */
#define RING_PRODUCT(of)                                                       \
    both(both(both(of(0), of(7)), both(of(2), of(5))), both(both(of(1), of(6)), both(of(3), of(4))))
#define PAIR(feature) strip->pairs[(feature) / 2][lane + i]
#define IS_CLEAR(direction) (uint16_t)~risk[steps[direction]]
#define IS_MINED(direction) (uint16_t)(risk[steps[direction]] - 1)

DEMINER_INLINE void extract_dense(PatchStrip *strip, ptrdiff_t lane, uint16_t lowest) {
    const ptrdiff_t stride = STRIP_LANES;
    const uint16_t *risks = strip->risk + stride + lane;
    const uint16_t *walls = strip->wall + HALO * stride + lane;
    ptrdiff_t steps[8] = {-stride - 1, -stride, 1 - stride, -1, 1, stride - 1, stride, stride + 1};
    EACH_LANE {
        const uint16_t *risk = risks + i;
        uint16_t own = risk[0], uncertain = ~mask_of(own == 0), above = own - lowest;
        uint16_t mean = 0, variance = 0, equal = 0, opposite = 0, riskiest = 0;
        for (int direction = 0; direction < 8; direction++) {
            uint16_t other = risk[steps[direction]], eighth = other >> 3;
            mean += eighth;
            variance += both(eighth, ~other);
            equal -= mask_of(other == own);
            opposite -= mask_of(other == (uint16_t)-own);
            riskiest = greater(riskiest, other);
        }
        uint16_t close = 128 - lesser(above >> 6, 128), closer = 128 - lesser(above >> 4, 128);
        PAIR(DENSE_RISK) = pair_up(own >> 8, mask_of(own == 32768) & 64);
        PAIR(DENSE_NEAR_SAFEST) = pair_up(close, closer) & uncertain;
        PAIR(DENSE_MEAN_NUMBER) = pair_up(mean >> 7, variance >> 6);
        PAIR(DENSE_BLANK_CHANCE) =
            pair_up(RING_PRODUCT(IS_CLEAR) >> 8, RING_PRODUCT(IS_MINED) >> 9);
        PAIR(DENSE_EQUAL_NEIGHBOURS) = pair_up(equal << 5, opposite << 6) & uncertain;
        PAIR(DENSE_RISKIEST_NEIGHBOUR) = riskiest >> 9; /* paired below */
    }
    EACH_LANE {
        const uint16_t *risk = risks + i, *wall = walls + i;
        uint16_t uncertain = ~mask_of(risk[0] == 0);
        uint16_t riskiest = PAIR(DENSE_RISKIEST_NEIGHBOUR);
        Threats threats = {0, 0, 0, 0, 0};
        add_pair_threat(risk, wall, 1, stride, &threats);
        add_pair_threat(risk, wall, -1, stride, &threats);
        add_pair_threat(risk, wall, stride, 1, &threats);
        add_pair_threat(risk, wall, -stride, 1, &threats);
        add_square_threat(risk, wall, 1, stride, &threats);
        add_square_threat(risk, wall, -1, stride, &threats);
        add_square_threat(risk, wall, 1, -stride, &threats);
        add_square_threat(risk, wall, -1, -stride, &threats);
        PAIR(DENSE_RISKIEST_NEIGHBOUR) = pair_up(riskiest, threats.most >> 8 & uncertain);
        PAIR(DENSE_PAIRS_SPLIT) = pair_up(threats.split >> 6, threats.opposite >> 7) & uncertain;
        PAIR(DENSE_SQUARES_WALLED) =
            pair_up(threats.squares >> 7, threats.crossed >> 4) & uncertain;
    }
}

DEMINER_INLINE void extract_sparse(const InputPlanes *given, ptrdiff_t first, uint8_t *sparse) {
    const InputPlanes planes = *given;
    ptrdiff_t stride = planes.stride;
    EACH_LANE {
        const uint8_t *code = planes.uncertain_code + first + i, *kind = planes.kind + first + i;
        uint8_t around = planes.around[first + i], inside = around & 15, frontier = around >> 4;
        uint8_t sides = code[-stride] + code[-1] + code[1] + code[stride];
        sides = (sides & 15) + (sides >> 4);
        uint8_t borders = ((kind[-1] == KIND_BORDER) | (kind[1] == KIND_BORDER)) +
                          ((kind[-stride] == KIND_BORDER) | (kind[stride] == KIND_BORDER));
        uint8_t clear = ring_sum(planes.clear_code + first + i, stride);
        uint8_t deep = ring_sum(planes.deep + first + i, stride);
        const uint8_t *tights = planes.tight_code + first + i; /* By rows, as four 64s overflow. */
        uint8_t above = tights[-stride - 1] + tights[-stride] + tights[1 - stride];
        uint8_t below = tights[stride - 1] + tights[stride] + tights[stride + 1];
        uint8_t beside = tights[-1] + tights[1], tight = above + beside + below;
        uint8_t fours = (above >> 6) + (beside >> 6) + (below >> 6);
        sparse[SPARSE_NEIGHBOURS * LANES + i] = 9 * inside + frontier;
        sparse[SPARSE_SHAPE * LANES + i] = 12 * sides + 3 * (inside + frontier) + borders;
        sparse[SPARSE_SURROUNDINGS * LANES + i] =
            20 * at_most(clear & 15, 3) + 4 * at_most(clear >> 4, 4) + at_most(deep, 3);
        sparse[SPARSE_TIGHT_CLUES * LANES + i] =
            16 * at_most(tight & 7, 3) + 4 * at_most(tight >> 3 & 7, 3) + at_most(fours, 3);
    }
}

DEMINER_INLINE void copy_lanes(uint16_t *to, const uint16_t *from) {
    for (int i = 0; i < LANES; i += VECTOR_BYTES / 2) store_vector(to + i, load_vector(from + i));
}

/* Copy the surroundings of the cells from `first` on, so that `first` lands in this lane. */
DEMINER_INLINE void copy_patch(const InputPlanes *planes, ptrdiff_t first, PatchStrip *strip,
                              ptrdiff_t lane) {
    const uint16_t *risk = planes->risk + (first - HALO), *wall = planes->wall + (first - HALO);
    const ptrdiff_t stride = planes->stride;
    DEMINER_UNROLL for (ptrdiff_t row = -1; row <= 1; row++) {
        copy_lanes(&strip->risk[(row + 1) * STRIP_LANES + lane - HALO], risk + row * stride);
    }
    DEMINER_UNROLL for (ptrdiff_t row = -HALO; row <= HALO; row++) {
        copy_lanes(&strip->wall[(row + HALO) * STRIP_LANES + lane - HALO], wall + row * stride);
    }
}

DEMINER_INLINE void store_sparse(const InputPlanes *planes, ptrdiff_t cell,
                                 const uint8_t *extracted,
                                 CellFeatures *DEMINER_RESTRICT per_cell) {
    int code = planes->uncertain_code[cell];
    uint16_t kind_row = (uint16_t)(SPARSE_RANGE * ((code >> 4) + 2 * (code & 1)));
    DEMINER_KEEP_LOOP for (uint16_t k = 0; k < SPARSE_FEATURES; k++)
        per_cell->sparse[k] = (uint16_t)(SPARSE_RANGE * CELL_KINDS * k + kind_row);
    for (int k = 0; k < PATCH_SPARSE; k++) per_cell->sparse[k] += extracted[k * LANES];
}

DEMINER_INLINE void store_neighbours(const InputPlanes *planes, ptrdiff_t cell,
                                     CellFeatures *DEMINER_RESTRICT per_cell) {
    const uint16_t *place = planes->place + cell;
    memcpy(per_cell->neighbours, place - planes->stride - 1, 6);
    per_cell->neighbours[3] = place[-1];
    per_cell->neighbours[4] = place[1];
    memcpy(per_cell->neighbours + 5, place + planes->stride - 1, 6);
}

/* Extract the features of as many cells as fit one strip, and return how many that is. */
DEMINER_INLINE int extract_strip(const InputPlanes *planes, const int32_t *cells, int count,
                                 uint16_t lowest, CellFeatures *DEMINER_RESTRICT per_cell) {
    PatchStrip strip;
    uint8_t sparse[PATCH_SPARSE * LANES], lanes[STRIP_LANES];
    ptrdiff_t first = -PATCH_WIDTH;    /* the last patch's first cell, */
    ptrdiff_t start = 0, end = -HALO; /* and its lanes */
    int done;
    for (done = 0; done < count; done++) {
        ptrdiff_t cell = cells[done];
        if (cell >= first + PATCH_WIDTH) {
            if (end > STRIP_LANES - 3 * LANES) break; /* no room for a patch and the filler */
            first = cell, start = end + 2 * HALO;
            copy_patch(planes, first, &strip, start);
            extract_sparse(planes, first, sparse);
        }
        lanes[done] = (uint8_t)(start + cell - first);
        end = lanes[done] + 1;
        store_sparse(planes, cell, sparse + (cell - first), &per_cell[done]);
        store_neighbours(planes, cell, &per_cell[done]);
    }
    copy_patch(planes, first, &strip, end + 2 * HALO); /* a filler for the last vector to read */
    for (ptrdiff_t lane = HALO; lane < end; lane += LANES) extract_dense(&strip, lane, lowest);
    for (int index = 0; index < done; index++) {
        uint8_t *dense = per_cell[index].dense;
        for (int pair = 0; pair < PATCH_PAIRS; pair++)
            memcpy(dense + 2 * pair, &strip.pairs[pair][lanes[index]], 2);
        dense[DENSE_CLUSTER_SHARE] = dense[DENSE_CLUSTER_LOWEST_RISK] = 0;
    }
    return done;
}

/* The cells are in ascending order. The features of clues, linked cells, clusters and regions are
 * added later. */
static void extract_cell_features(const InputPlanes *given, const int32_t *cells, int count,
                                         uint16_t lowest, CellFeatures *DEMINER_RESTRICT per_cell) {
    const InputPlanes planes = *given;
    for (int done = 0; done < count;)
        done += extract_strip(&planes, cells + done, count - done, lowest, per_cell + done);
}

#endif
