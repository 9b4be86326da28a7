/* The traits that are measured for a run of cells at once. */
#ifndef DEMINER_FEATURES_H
#define DEMINER_FEATURES_H

#include "guessing/canvas.h"
#include "guessing/inputs.h"

enum {
    RUN = 16,
    RUN_TAGS = TAG_LIKEST_CLUE,
    RUN_PAIRS = REAL_PATCH_SHARE / 2,
    HALO = 2,              /* how far from a cell its reals look */
    CLIP = RUN - 2 * HALO, /* the widest clipping, without its halo */
    COLLAGE = 12 * RUN     /* lanes, whose numbers must fit a byte */
};

/* A row of the board seldom has more than a few cells to describe. So these are clipped out with
 * their surroundings and laid side by side, which about halves the runs. */
typedef struct {
    uint16_t risk[3 * COLLAGE], wall[(2 * HALO + 1) * COLLAGE];
    uint16_t pairs[RUN_PAIRS][COLLAGE]; /* of reals, as they lie in Traits */
} Collage;

#define EACH_OF_RUN DEMINER_KEEP_LOOP DEMINER_NO_OVERLAP for (ptrdiff_t i = 0; i < RUN; i++)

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

typedef struct {
    uint16_t most, split, linked, squares, crossed; /* All but the first are sums of quarters. */
} Threats;

/* How near a cell is to a 50/50 with the cell at `step`: the six cells that would tell the two
 * apart must all be walls. */
DEMINER_INLINE void weigh_pair(const uint16_t *risk, const uint16_t *wall, ptrdiff_t step,
                               ptrdiff_t across, Threats *threats) {
    uint16_t own = risk[0], other = risk[step], clear = ~own;
    uint16_t behind = both(both(wall[-step - across], wall[-step + across]), wall[-step]);
    uint16_t beyond = both(both(wall[2 * step - across], wall[2 * step + across]), wall[2 * step]);
    uint16_t sealed = both(behind, beyond) & ~mask_of(other == 0), quarter = sealed >> 2;
    threats->most = greater(threats->most, sealed);
    threats->split += both(quarter, both(own, ~other) + both(other, clear));
    threats->linked += both(quarter, ~(greater(clear, other) - lesser(clear, other)));
}

/* Likewise for a square of four cells, whose diagonals only its four corner neighbours can tell. */
DEMINER_INLINE void weigh_square(const uint16_t *risk, const uint16_t *wall, ptrdiff_t step,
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
#define PAIR(real) collage->pairs[(real) / 2][lane + i]
#define IS_CLEAR(direction) (uint16_t)~risk[steps[direction]]
#define IS_MINED(direction) (uint16_t)(risk[steps[direction]] - 1)

DEMINER_INLINE void measure_reals(Collage *collage, ptrdiff_t lane, uint16_t lowest) {
    const ptrdiff_t stride = COLLAGE;
    const uint16_t *risks = collage->risk + stride + lane;
    const uint16_t *walls = collage->wall + HALO * stride + lane;
    ptrdiff_t steps[8] = {-stride - 1, -stride, 1 - stride, -1, 1, stride - 1, stride, stride + 1};
    EACH_OF_RUN {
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
        PAIR(REAL_RISK) = pair_up(own >> 8, mask_of(own == 32768) & 64);
        PAIR(REAL_NEAR_SAFEST) = pair_up(close, closer) & uncertain;
        PAIR(REAL_MEAN_NUMBER) = pair_up(mean >> 7, variance >> 6);
        PAIR(REAL_BLANK_CHANCE) = pair_up(RING_PRODUCT(IS_CLEAR) >> 8, RING_PRODUCT(IS_MINED) >> 9);
        PAIR(REAL_EQUAL_NEIGHBOURS) = pair_up(equal << 5, opposite << 6) & uncertain;
        PAIR(REAL_RISKIEST_NEIGHBOUR) = riskiest >> 9; /* paired below */
    }
    EACH_OF_RUN {
        const uint16_t *risk = risks + i, *wall = walls + i;
        uint16_t uncertain = ~mask_of(risk[0] == 0);
        uint16_t riskiest = PAIR(REAL_RISKIEST_NEIGHBOUR);
        Threats threats = {0, 0, 0, 0, 0};
        weigh_pair(risk, wall, 1, stride, &threats);
        weigh_pair(risk, wall, -1, stride, &threats);
        weigh_pair(risk, wall, stride, 1, &threats);
        weigh_pair(risk, wall, -stride, 1, &threats);
        weigh_square(risk, wall, 1, stride, &threats);
        weigh_square(risk, wall, -1, stride, &threats);
        weigh_square(risk, wall, 1, -stride, &threats);
        weigh_square(risk, wall, -1, -stride, &threats);
        PAIR(REAL_RISKIEST_NEIGHBOUR) = pair_up(riskiest, threats.most >> 8 & uncertain);
        PAIR(REAL_PAIRS_SPLIT) = pair_up(threats.split >> 6, threats.linked >> 7) & uncertain;
        PAIR(REAL_SQUARES_WALLED) = pair_up(threats.squares >> 7, threats.crossed >> 4) & uncertain;
    }
}

DEMINER_INLINE void measure_tags(const Canvas *given, ptrdiff_t first, uint8_t *tags) {
    const Canvas canvas = *given;
    ptrdiff_t stride = canvas.stride;
    EACH_OF_RUN {
        const uint8_t *code = canvas.unsure_code + first + i, *kind = canvas.kind + first + i;
        uint8_t unsure = canvas.unsure[first + i], inside = unsure & 15, frontier = unsure >> 4;
        uint8_t sides = code[-stride] + code[-1] + code[1] + code[stride];
        sides = (sides & 15) + (sides >> 4);
        uint8_t borders = ((kind[-1] == KIND_BORDER) | (kind[1] == KIND_BORDER)) +
                          ((kind[-stride] == KIND_BORDER) | (kind[stride] == KIND_BORDER));
        uint8_t clear = ring_sum(canvas.clear_code + first + i, stride);
        uint8_t deep = ring_sum(canvas.deep + first + i, stride);
        const uint8_t *tights = canvas.tight_code + first + i; /* By rows, as four 64s overflow. */
        uint8_t above = tights[-stride - 1] + tights[-stride] + tights[1 - stride];
        uint8_t below = tights[stride - 1] + tights[stride] + tights[stride + 1];
        uint8_t beside = tights[-1] + tights[1], tight = above + beside + below;
        uint8_t fours = (above >> 6) + (beside >> 6) + (below >> 6);
        tags[TAG_NEIGHBOURS * RUN + i] = 9 * inside + frontier;
        tags[TAG_SHAPE * RUN + i] = 12 * sides + 3 * (inside + frontier) + borders;
        tags[TAG_NEWS * RUN + i] = 20 * at_most(clear & 15, 3) + 4 * at_most(clear >> 4, 4) +
                                   at_most(deep, 3);
        tags[TAG_TIGHT_CLUES * RUN + i] =
            16 * at_most(tight & 7, 3) + 4 * at_most(tight >> 3 & 7, 3) + at_most(fours, 3);
    }
}

/* Copy the surroundings of the cells from `first` on, so that `first` lands in this lane. */
DEMINER_INLINE void clip_out(const Canvas *canvas, ptrdiff_t first, Collage *collage,
                             ptrdiff_t lane) {
    const uint16_t *risk = canvas->risk + (first - HALO), *wall = canvas->wall + (first - HALO);
    for (ptrdiff_t row = -1; row <= 1; row++)
        memcpy(&collage->risk[(row + 1) * COLLAGE + lane - HALO], risk + row * canvas->stride,
               sizeof(uint16_t[RUN]));
    for (ptrdiff_t row = -HALO; row <= HALO; row++)
        memcpy(&collage->wall[(row + HALO) * COLLAGE + lane - HALO], wall + row * canvas->stride,
               sizeof(uint16_t[RUN]));
}

DEMINER_INLINE void note_tags(const Canvas *canvas, ptrdiff_t cell, const uint8_t *measured,
                              Traits *DEMINER_RESTRICT traits) {
    int code = canvas->unsure_code[cell];
    uint16_t kind_row = (uint16_t)(TAG_RANGE * ((code >> 4) + 2 * (code & 1)));
    DEMINER_KEEP_LOOP for (uint16_t tag = 0; tag < TAGS; tag++)
        traits->tags[tag] = (uint16_t)(TAG_RANGE * CELL_KINDS * tag + kind_row);
    for (int tag = 0; tag < RUN_TAGS; tag++) traits->tags[tag] += measured[tag * RUN];
}

DEMINER_INLINE void note_neighbours(const Canvas *canvas, ptrdiff_t cell,
                                    Traits *DEMINER_RESTRICT traits) {
    const uint16_t *place = canvas->place + cell;
    memcpy(traits->neighbours, place - canvas->stride - 1, 6);
    traits->neighbours[3] = place[-1];
    traits->neighbours[4] = place[1];
    memcpy(traits->neighbours + 5, place + canvas->stride - 1, 6);
}

/* Measure as many of the cells as fit one collage, and return how many that is. */
DEMINER_INLINE int measure_collage(const Canvas *canvas, const int32_t *cells, int count,
                                   uint16_t lowest, Traits *DEMINER_RESTRICT traits) {
    Collage collage;
    uint8_t tags[RUN_TAGS * RUN], lanes[COLLAGE];
    ptrdiff_t first = -CLIP;          /* the last clipping's first cell, */
    ptrdiff_t start = 0, end = -HALO; /* and its lanes */
    int done;
    for (done = 0; done < count; done++) {
        ptrdiff_t cell = cells[done];
        if (cell >= first + CLIP) {
            if (end > COLLAGE - 3 * RUN) break; /* no room for another, and the filler */
            first = cell, start = end + 2 * HALO;
            clip_out(canvas, first, &collage, start);
            measure_tags(canvas, first, tags);
        }
        lanes[done] = (uint8_t)(start + cell - first);
        end = lanes[done] + 1;
        note_tags(canvas, cell, tags + (cell - first), &traits[done]);
        note_neighbours(canvas, cell, &traits[done]);
    }
    clip_out(canvas, first, &collage, end + 2 * HALO); /* a filler for the last run to read */
    for (ptrdiff_t lane = HALO; lane < end; lane += RUN) measure_reals(&collage, lane, lowest);
    for (int index = 0; index < done; index++) {
        uint8_t *reals = traits[index].reals;
        for (int pair = 0; pair < RUN_PAIRS; pair++)
            memcpy(reals + 2 * pair, &collage.pairs[pair][lanes[index]], 2);
        reals[REAL_PATCH_SHARE] = reals[REAL_PATCH_LOWEST_RISK] = 0;
    }
    return done;
}

/* Fill in the traits of the cells, which are in ascending order, but for those of clues, twins,
 * patches and tracts. */
DEMINER_VECTORISED
static inline void measure_cells(const Canvas *given, const int32_t *cells, int count,
                                 uint16_t lowest, Traits *DEMINER_RESTRICT traits) {
    const Canvas canvas = *given;
    for (int done = 0; done < count;)
        done += measure_collage(&canvas, cells + done, count - done, lowest, traits + done);
}

#endif
