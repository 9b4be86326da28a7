/* The traits that are measured for a run of cells at once. */
#ifndef DEMINER_FEATURES_H
#define DEMINER_FEATURES_H

#include "guessing/canvas.h"
#include "guessing/inputs.h"

enum { RUN = 16, RUN_TAGS = TAG_LIKEST_CLUE, RUN_PAIRS = REAL_PATCH_SHARE / 2 };

typedef struct {
    uint16_t pairs[RUN_PAIRS][RUN]; /* of reals, as they lie in Traits */
    uint8_t tags[RUN_TAGS][RUN];
} Run;

#define EACH_OF_RUN DEMINER_KEEP_LOOP DEMINER_NO_OVERLAP for (ptrdiff_t i = 0; i < RUN; i++)

/* The product of two chances. Rounding up keeps CERTAIN, and keeps gcc's lanes at 16 bits. */
DEMINER_INLINE uint16_t both(uint16_t a, uint16_t b) {
    return (uint16_t)((uint16_t)((uint32_t)a * b >> 16) + 1);
}
DEMINER_INLINE uint16_t lesser(uint16_t a, uint16_t b) { return a < b ? a : b; }
DEMINER_INLINE uint16_t greater(uint16_t a, uint16_t b) { return a > b ? a : b; }
DEMINER_INLINE uint8_t at_most(uint8_t a, uint8_t b) { return a < b ? a : b; }
DEMINER_INLINE uint16_t mask_of(int condition) { return condition ? 0xffff : 0; }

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
#define IS_CLEAR(direction) (uint16_t)~risk[steps[direction]]
#define IS_MINED(direction) (uint16_t)(risk[steps[direction]] - 1)

DEMINER_INLINE void measure_reals(const Canvas *canvas, ptrdiff_t first, uint16_t lowest, Run *run) {
    const uint16_t *risks = canvas->risk + first, *walls = canvas->wall + first;
    ptrdiff_t stride = canvas->stride;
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
        run->pairs[REAL_RISK / 2][i] = pair_up(own >> 8, mask_of(own == 32768) & 64);
        run->pairs[REAL_NEAR_SAFEST / 2][i] = pair_up(close, closer) & uncertain;
        run->pairs[REAL_MEAN_NUMBER / 2][i] = pair_up(mean >> 7, variance >> 6);
        run->pairs[REAL_BLANK_CHANCE / 2][i] =
            pair_up(RING_PRODUCT(IS_CLEAR) >> 8, RING_PRODUCT(IS_MINED) >> 9);
        run->pairs[REAL_EQUAL_NEIGHBOURS / 2][i] = pair_up(equal << 5, opposite << 6) & uncertain;
        run->pairs[REAL_RISKIEST_NEIGHBOUR / 2][i] = riskiest >> 9; /* paired below */
    }
    EACH_OF_RUN {
        const uint16_t *risk = risks + i, *wall = walls + i;
        uint16_t uncertain = ~mask_of(risk[0] == 0);
        uint16_t riskiest = run->pairs[REAL_RISKIEST_NEIGHBOUR / 2][i];
        Threats threats = {0, 0, 0, 0, 0};
        weigh_pair(risk, wall, 1, stride, &threats);
        weigh_pair(risk, wall, -1, stride, &threats);
        weigh_pair(risk, wall, stride, 1, &threats);
        weigh_pair(risk, wall, -stride, 1, &threats);
        weigh_square(risk, wall, 1, stride, &threats);
        weigh_square(risk, wall, -1, stride, &threats);
        weigh_square(risk, wall, 1, -stride, &threats);
        weigh_square(risk, wall, -1, -stride, &threats);
        run->pairs[REAL_RISKIEST_NEIGHBOUR / 2][i] =
            pair_up(riskiest, threats.most >> 8 & uncertain);
        run->pairs[REAL_PAIRS_SPLIT / 2][i] =
            pair_up(threats.split >> 6, threats.linked >> 7) & uncertain;
        run->pairs[REAL_SQUARES_WALLED / 2][i] =
            pair_up(threats.squares >> 7, threats.crossed >> 4) & uncertain;
    }
}

DEMINER_INLINE void measure_tags(const Canvas *given, ptrdiff_t first, Run *run) {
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
        run->tags[TAG_NEIGHBOURS][i] = 9 * inside + frontier;
        run->tags[TAG_SHAPE][i] = 12 * sides + 3 * (inside + frontier) + borders;
        run->tags[TAG_NEWS][i] = 20 * at_most(clear & 15, 3) + 4 * at_most(clear >> 4, 4) +
                                 at_most(deep, 3);
        run->tags[TAG_TIGHT_CLUES][i] =
            16 * at_most(tight & 7, 3) + 4 * at_most(tight >> 3 & 7, 3) + at_most(fours, 3);
    }
}

/* Fill in the traits of the listed cells, but for those of clues, twins, patches and tracts. */
DEMINER_VECTORISED
static inline void measure_cells(const Canvas *canvas, const int32_t *cells, int count,
                                 uint16_t lowest, Traits *DEMINER_RESTRICT all_traits) {
    ptrdiff_t first = -RUN, stride = canvas->stride;
    Run run;
    for (int index = 0; index < count; index++) {
        ptrdiff_t cell = cells[index];
        const uint16_t *place = canvas->place + cell;
        Traits *traits = &all_traits[index];
        if (cell >= first + RUN) {
            first = cell;
            measure_reals(canvas, first, lowest, &run);
            measure_tags(canvas, first, &run);
        }
        int code = canvas->unsure_code[cell], kind = (code >> 4) + 2 * (code & 1);
        for (int tag = 0; tag < TAGS; tag++)
            traits->tags[tag] = (uint16_t)(TAG_RANGE * (CELL_KINDS * tag + kind) +
                                           (tag < RUN_TAGS ? run.tags[tag][cell - first] : 0));
        for (int pair = 0; pair < RUN_PAIRS; pair++)
            memcpy(traits->reals + 2 * pair, &run.pairs[pair][cell - first], 2);
        traits->reals[REAL_PATCH_SHARE] = traits->reals[REAL_PATCH_LOWEST_RISK] = 0;
        memcpy(traits->neighbours, place - stride - 1, 6);
        traits->neighbours[3] = place[-1];
        traits->neighbours[4] = place[1];
        memcpy(traits->neighbours + 5, place + stride - 1, 6);
    }
}

#endif
