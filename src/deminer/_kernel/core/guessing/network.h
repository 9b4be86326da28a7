/* The layers of the networks, which `network.pxd` puts together. They give the same bits on every
 * processor.
 *
 * The layers that run on every cell are quantised: activations are uint8, in steps of
 * 1 / ACTIVATION_SCALE; weights are int8, in steps of 1 / WEIGHT_SCALE; and accumulators are int16.
 * Those wrap, so the order of a sum is free, and training keeps them well short of wrapping. The
 * value head runs once, in floats, and each of its outputs adds in one fixed order.
 */
#ifndef DEMINER_NETWORK_H
#define DEMINER_NETWORK_H

#include <stddef.h>
#include <string.h>

#include "base/compiler.h"
#include "guessing/inputs.h"

enum {
    UNITS = 32, /* the width of a hidden layer */
    PAIRED_UNITS = 2 * UNITS, /* a cell's activations and its neighbours', or the two pools */
    HEAD_INPUTS = PAIRED_UNITS + BOARD_FEATURES,
    HEAD_BLOCKS = 4, /* The value head's first layer runs UNITS outputs at a time. */
    HEAD_UNITS = HEAD_BLOCKS * UNITS,

    ACTIVATION_SCALE = 64,
    WEIGHT_BITS = 5,
    WEIGHT_SCALE = 1 << WEIGHT_BITS,
    LARGEST_WEIGHT = 63, /* so that two products fit 16 bits */
    NEIGHBOUR_BITS = 2, /* The sum over a cell's neighbours is divided by four, */
    POOL_DIVISOR = 8    /* and that over all cells by eight. */
};

typedef int16_t Vector[UNITS]; /* one cell's accumulators, or its activations */
typedef int8_t WeightPair[UNITS][2]; /* interleaved for two inputs, as vpmaddubsw takes them */

#define EACH_UNIT DEMINER_KEEP_LOOP DEMINER_NO_OVERLAP for (ptrdiff_t j = 0; j < UNITS; j++)

static inline void affine_generic(const WeightPair *weights, int pairs, const uint8_t *inputs,
                                  size_t stride, int count, Vector *DEMINER_RESTRICT sums) {
    for (ptrdiff_t i = 0; i < count; i++, inputs += stride)
        for (ptrdiff_t k = 0; k < pairs; k++) {
            int16_t first = inputs[2 * k], second = inputs[2 * k + 1];
            EACH_UNIT sums[i][j] += (int16_t)(weights[k][j][0] * first + weights[k][j][1] * second);
        }
}

/* Windows' gcc does not align the stack for AVX. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
#include <immintrin.h>

static inline int has_avx2(void) { return __builtin_cpu_supports("avx2"); }

__attribute__((target("avx2"), always_inline))
static inline void affine_block(const WeightPair *weights, int pairs, const uint8_t *inputs,
                                size_t stride, const int count, Vector *sums) {
    __m256i totals[4][2];
    for (int i = 0; i < count; i++)
        for (int half = 0; half < 2; half++)
            totals[i][half] = _mm256_loadu_si256((const __m256i *)sums[i] + half);
#pragma GCC unroll 4
    for (ptrdiff_t k = 0; k < pairs; k++)
        for (int i = 0; i < count; i++) {
            int16_t pair;
            memcpy(&pair, inputs + i * stride + 2 * k, 2);
            for (int half = 0; half < 2; half++) {
                __m256i row = _mm256_loadu_si256((const __m256i *)weights[k] + half);
                __m256i products = _mm256_maddubs_epi16(_mm256_set1_epi16(pair), row);
                totals[i][half] = _mm256_add_epi16(totals[i][half], products);
            }
        }
    for (int i = 0; i < count; i++)
        for (int half = 0; half < 2; half++)
            _mm256_storeu_si256((__m256i *)sums[i] + half, totals[i][half]);
}

/* Four cells at a time share each load of the weights. */
__attribute__((target("avx2")))
static inline void affine_avx2(const WeightPair *weights, int pairs, const uint8_t *inputs,
                               size_t stride, int count, Vector *sums) {
    int i = 0;
    for (; i + 4 <= count; i += 4)
        affine_block(weights, pairs, inputs + i * stride, stride, 4, sums + i);
    for (; i < count; i++) affine_block(weights, pairs, inputs + i * stride, stride, 1, sums + i);
}
#else
static inline int has_avx2(void) { return 0; }
#define affine_avx2 affine_generic
#endif

/* accumulators += inputs x weights, for `count` cells whose inputs lie `stride` bytes apart. */
static inline void affine_int8(int avx2, const WeightPair *weights, int pairs,
                               const uint8_t *inputs, size_t stride, int count,
                               Vector *accumulators) {
    if (avx2) affine_avx2(weights, pairs, inputs, stride, count, accumulators);
    else affine_generic(weights, pairs, inputs, stride, count, accumulators);
}

DEMINER_INLINE int16_t clip(int16_t value) {
    int16_t raised = value > 0 ? value : 0;
    return raised < 255 ? raised : 255;
}

/* accumulators = the bias + the embedding of each of the cell's sparse features. */
DEMINER_VECTORISED
static inline void accumulate_embeddings(const Vector *embedding, const int16_t *bias,
                                         const CellFeatures *cells, int count,
                                         Vector *accumulators) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const int16_t *rows[SPARSE_FEATURES];
        for (int k = 0; k < SPARSE_FEATURES; k++) rows[k] = embedding[cells[i].sparse[k]];
        EACH_UNIT {
            int16_t sum = bias[j];
            for (int k = 0; k < SPARSE_FEATURES; k++) sum += rows[k][j];
            accumulators[i][j] = sum;
        }
    }
}

/* `residual` is a mask: with -1 the result is added to the old activations; with 0 it is not. */
DEMINER_VECTORISED
static inline void clipped_relu(const Vector *accumulators, int count, int16_t residual,
                                Vector *activations) {
    for (ptrdiff_t i = 0; i < count; i++) EACH_UNIT {
            int16_t output = clip(accumulators[i][j] >> WEIGHT_BITS);
            activations[i][j] = clip((int16_t)(output + (activations[i][j] & residual)));
        }
}

/* Prepare the message layer: pack each cell's activations and the sum of its neighbours' as bytes,
 * and start its accumulators at the bias. `activations[-1]` is zeros, for an absent neighbour. */
DEMINER_VECTORISED
static inline void gather_neighbours(const Vector *activations, const CellFeatures *cells,
                                     int count, const int16_t *bias,
                                     uint8_t (*packed)[PAIRED_UNITS], Vector *accumulators) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const int16_t *beside[8];
        for (int k = 0; k < 8; k++) beside[k] = (activations - 1)[cells[i].neighbours[k]];
        EACH_UNIT {
            int16_t message = 1 << NEIGHBOUR_BITS >> 1;
            for (int k = 0; k < 8; k++) message += beside[k][j];
            packed[i][j] = (uint8_t)activations[i][j];
            packed[i][UNITS + j] = (uint8_t)clip(message >> NEIGHBOUR_BITS);
            accumulators[i][j] = bias[j];
        }
    }
}

/* Likewise, for a layer that does not look at the neighbours. */
DEMINER_VECTORISED
static inline void pack_activations(const Vector *activations, int count, const int16_t *bias,
                                    uint8_t (*packed)[PAIRED_UNITS], Vector *accumulators) {
    for (ptrdiff_t i = 0; i < count; i++) EACH_UNIT {
            packed[i][j] = (uint8_t)activations[i][j];
            accumulators[i][j] = bias[j];
        }
}

/* An output layer of one unit, on each cell. */
DEMINER_VECTORISED
static inline void dot_each(const Vector *activations, int count, const int16_t *weights,
                            int32_t *totals) {
    for (ptrdiff_t i = 0; i < count; i++) {
        int32_t total = 0;
        EACH_UNIT total += activations[i][j] * weights[j];
        totals[i] = total;
    }
}

/* Pool over the cells: each unit's sum, and then each unit's maximum. */
DEMINER_VECTORISED
static inline void pool_sum_and_max(const Vector *activations, int count, float *pools) {
    enum { MOST_IN_A_WORD = 128 };
    int32_t totals[UNITS] = {0};
    Vector peaks = {0};
    for (ptrdiff_t first = 0; first < count; first += MOST_IN_A_WORD) {
        ptrdiff_t last = first + MOST_IN_A_WORD < count ? first + MOST_IN_A_WORD : count;
        Vector sums = {0};
        for (ptrdiff_t i = first; i < last; i++) EACH_UNIT {
                sums[j] += activations[i][j];
                peaks[j] = activations[i][j] > peaks[j] ? activations[i][j] : peaks[j];
            }
        EACH_UNIT totals[j] += sums[j];
    }
    EACH_UNIT {
        pools[j] = (float)totals[j] * (1.0f / (ACTIVATION_SCALE * POOL_DIVISOR));
        pools[UNITS + j] = (float)peaks[j] * (1.0f / ACTIVATION_SCALE);
    }
}

/* A SIMD register of floats. Left to itself, gcc vectorises the next loop the wrong way round. */
#if defined(__GNUC__)
typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));
#else
typedef float Lanes;
#endif
enum { GROUPS = UNITS * sizeof(float) / sizeof(Lanes) };
#define LOAD(floats) ((const Lanes *)(floats))
#define EACH_GROUP for (int g = 0; g < GROUPS; g++)

/* outputs = max(floor, bias + inputs times weights), for a `count` that is a multiple of four. */
DEMINER_VECTORISED
static inline void affine_float(const float (*weights)[UNITS], const float *bias,
                                const float *inputs, int count, float floor,
                                float *DEMINER_RESTRICT outputs) {
    Lanes sums[GROUPS];
    EACH_GROUP sums[g] = LOAD(bias)[g];
    for (int i = 0; i < count; i += 4, weights += 4, inputs += 4)
        EACH_GROUP sums[g] += (LOAD(weights[0])[g] * inputs[0] + LOAD(weights[1])[g] * inputs[1]) +
                              (LOAD(weights[2])[g] * inputs[2] + LOAD(weights[3])[g] * inputs[3]);
    EACH_GROUP((Lanes *)outputs)[g] = sums[g];
    EACH_UNIT outputs[j] = outputs[j] > floor ? outputs[j] : floor;
}

#endif
