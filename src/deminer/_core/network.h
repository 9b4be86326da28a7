/* The networks' arithmetic.
 *
 * Vector lanes run across a layer's outputs, and each output adds its inputs in one order, so
 * the result is the same to the last bit at every vector width.
 */
#ifndef DEMINER_NETWORK_H
#define DEMINER_NETWORK_H

#include "compiler.h"

enum {
    WIDTH = 32,     /* of a layer, or of half the head */
    TAGS = 5,       /* a cell's categorical inputs */
    TAG_RANGE = 82, /* the values of one tag, for one of the three kinds of cell */
    REALS = 14,     /* a cell's numerical inputs */
    FIGURES = 20    /* the whole board's inputs */
};

typedef struct {
    uint16_t tags[TAGS]; /* rows of the layer's `tags` */
    float reals[REALS];
} Traits;

typedef struct {
    float tags[TAGS * 3 * TAG_RANGE][WIDTH];
    float reals[REALS][WIDTH];
} CellLayer;

/* A row of WIDTH floats. Left to itself, gcc vectorises these loops the wrong way round. */
#if defined(__GNUC__)
typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));
#else
typedef float Lanes;
#endif
enum { GROUPS = WIDTH * sizeof(float) / sizeof(Lanes) };
#define ROW(floats) ((const Lanes *)(floats))
#define EACH_GROUP for (int g = 0; g < GROUPS; g++)

static inline void raise_to(float floor, float *outputs, int count) {
    for (int i = 0; i < count; i++) outputs[i] = outputs[i] > floor ? outputs[i] : floor;
}

/* outputs[i] = max(0, bias + the layer applied to traits[i]) */
DEMINER_VECTORISED
static inline void apply_cells(const CellLayer *layer, const float *bias, const Traits *traits, int count,
                        float *DEMINER_RESTRICT outputs) {
    for (int i = 0; i < count; i++) {
        const Traits *cell = &traits[i];
        Lanes sums[GROUPS];
        EACH_GROUP sums[g] = ROW(bias)[g];
        for (int k = 0; k < TAGS; k++) EACH_GROUP sums[g] += ROW(layer->tags[cell->tags[k]])[g];
        for (int k = 0; k < REALS; k++)
            EACH_GROUP sums[g] += ROW(layer->reals[k])[g] * cell->reals[k];
        EACH_GROUP((Lanes *)(outputs + i * WIDTH))[g] = sums[g];
    }
    raise_to(0, outputs, count * WIDTH);
}

/* The sum of each column, scaled, and then the maximum of each. */
DEMINER_VECTORISED
static inline void pool_cells(const float *outputs, int count, float scale,
                       float *DEMINER_RESTRICT pools) {
    for (int j = 0; j < 2 * WIDTH; j++) pools[j] = 0;
    for (int i = 0; i < count; i++) {
        DEMINER_KEEP_LOOP
        for (int j = 0; j < WIDTH; j++) {
            float output = outputs[i * WIDTH + j];
            pools[j] += output;
            pools[WIDTH + j] = output > pools[WIDTH + j] ? output : pools[WIDTH + j];
        }
    }
    for (int j = 0; j < WIDTH; j++) pools[j] *= scale;
}

/* outputs = max(floor, bias + inputs times weights), for an even `count` of rows of weights. */
DEMINER_VECTORISED
static inline void apply_dense(const float *weights, const float *bias, const float *inputs, int count,
                        float floor, float *DEMINER_RESTRICT outputs) {
    Lanes sums[GROUPS];
    EACH_GROUP sums[g] = ROW(bias)[g];
    for (int i = 0; i < count; i += 2, weights += 2 * WIDTH)
        EACH_GROUP sums[g] += ROW(weights)[g] * inputs[i] + ROW(weights + WIDTH)[g] * inputs[i + 1];
    EACH_GROUP((Lanes *)outputs)[g] = sums[g];
    raise_to(floor, outputs, WIDTH);
}

#endif
