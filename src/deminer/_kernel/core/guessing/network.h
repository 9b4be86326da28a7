/* The networks' arithmetic, which gives the same bits on every processor.
 *
 * The layers that run on every cell work in integers. A unit's output is a byte, in steps of
 * 1 / OUTPUT_SCALE; a weight is in steps of 1 / WEIGHT_SCALE; and sums wrap at 16 bits, so their
 * order is free; the fit keeps them well short of that. The head runs once, in floats, and
 * each of its outputs adds in one order.
 */
#ifndef DEMINER_NETWORK_H
#define DEMINER_NETWORK_H

#include <stddef.h>
#include <string.h>

#include "base/compiler.h"
#include "guessing/inputs.h"

enum {
    UNITS = 32, /* of a layer */
    PAIRED_UNITS = 2 * UNITS, /* a cell's row beside its neighbours', or the two pools */
    HEAD_INPUTS = PAIRED_UNITS + FIGURES,
    HEAD_BLOCKS = 4,
    HEAD_UNITS = HEAD_BLOCKS * UNITS,
    EXCHANGES = 1,

    OUTPUT_SCALE = 64,
    WEIGHT_BITS = 5,
    WEIGHT_SCALE = 1 << WEIGHT_BITS,
    LARGEST_WEIGHT = 63, /* so that two products fit 16 bits */
    NEIGHBOUR_BITS = 2,  /* The sum of the neighbours' rows is divided by four, */
    POOL_DIVISOR = 8     /* and that of all the rows by eight. */
};

typedef int16_t Row[UNITS];
typedef int8_t WeightPair[UNITS][2]; /* for two successive inputs */

#define EACH_UNIT DEMINER_KEEP_LOOP DEMINER_NO_OVERLAP for (ptrdiff_t j = 0; j < UNITS; j++)

static inline void multiply_plainly(const WeightPair *weights, int pairs, const uint8_t *inputs,
                                    size_t stride, int count, Row *DEMINER_RESTRICT sums) {
    for (ptrdiff_t i = 0; i < count; i++, inputs += stride)
        for (ptrdiff_t k = 0; k < pairs; k++) {
            int16_t first = inputs[2 * k], second = inputs[2 * k + 1];
            EACH_UNIT sums[i][j] += (int16_t)(weights[k][j][0] * first + weights[k][j][1] * second);
        }
}

/* Windows' gcc does not align the stack for AVX. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
#include <immintrin.h>

static inline int has_wide_vectors(void) { return __builtin_cpu_supports("avx2"); }

__attribute__((target("avx2"), always_inline))
static inline void multiply_cells(const WeightPair *weights, int pairs, const uint8_t *inputs,
                                  size_t stride, const int count, Row *sums) {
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
static inline void multiply_widely(const WeightPair *weights, int pairs, const uint8_t *inputs,
                                   size_t stride, int count, Row *sums) {
    int i = 0;
    for (; i + 4 <= count; i += 4)
        multiply_cells(weights, pairs, inputs + i * stride, stride, 4, sums + i);
    for (; i < count; i++) multiply_cells(weights, pairs, inputs + i * stride, stride, 1, sums + i);
}
#else
static inline int has_wide_vectors(void) { return 0; }
#define multiply_widely multiply_plainly
#endif

/* Add to each of `count` rows its inputs, which lie `stride` bytes apart, times the weights. */
static inline void multiply(int wide, const WeightPair *weights, int pairs, const uint8_t *inputs,
                            size_t stride, int count, Row *sums) {
    if (wide) multiply_widely(weights, pairs, inputs, stride, count, sums);
    else multiply_plainly(weights, pairs, inputs, stride, count, sums);
}

DEMINER_INLINE int16_t clip(int16_t value) {
    int16_t raised = value > 0 ? value : 0;
    return raised < 255 ? raised : 255;
}

DEMINER_VECTORISED
static inline void add_tags(const Row *tags, const int16_t *bias, const Traits *traits, int count,
                            Row *sums) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const int16_t *rows[TAGS];
        for (int k = 0; k < TAGS; k++) rows[k] = tags[traits[i].tags[k]];
        EACH_UNIT {
            int16_t sum = bias[j];
            for (int k = 0; k < TAGS; k++) sum += rows[k][j];
            sums[i][j] = sum;
        }
    }
}

/* rows = the sums' outputs, added to the rows themselves if `keep` is -1 rather than 0. */
DEMINER_VECTORISED
static inline void activate(const Row *sums, int count, int16_t keep, Row *rows) {
    for (ptrdiff_t i = 0; i < count; i++)
        EACH_UNIT rows[i][j] = clip((int16_t)(clip(sums[i][j] >> WEIGHT_BITS) + (rows[i][j] & keep)));
}

/* Lay each cell's row beside the sum of its neighbours', and start its sums at the bias. Before the
 * first of `rows` lies a row of zeros. */
DEMINER_VECTORISED
static inline void pair_rows(const Row *rows, const Traits *traits, int count, const int16_t *bias,
                             uint8_t (*paired)[PAIRED_UNITS], Row *sums) {
    for (ptrdiff_t i = 0; i < count; i++) {
        const int16_t *beside[8];
        for (int k = 0; k < 8; k++) beside[k] = (rows - 1)[traits[i].neighbours[k]];
        EACH_UNIT {
            int16_t heard = 1 << NEIGHBOUR_BITS >> 1;
            for (int k = 0; k < 8; k++) heard += beside[k][j];
            paired[i][j] = (uint8_t)rows[i][j];
            paired[i][UNITS + j] = (uint8_t)clip(heard >> NEIGHBOUR_BITS);
            sums[i][j] = bias[j];
        }
    }
}

/* Likewise, for a layer that does not look at the neighbours. */
DEMINER_VECTORISED
static inline void narrow_rows(const Row *rows, int count, const int16_t *bias,
                               uint8_t (*paired)[PAIRED_UNITS], Row *sums) {
    for (ptrdiff_t i = 0; i < count; i++) EACH_UNIT {
            paired[i][j] = (uint8_t)rows[i][j];
            sums[i][j] = bias[j];
        }
}

DEMINER_VECTORISED
static inline void weigh_rows(const Row *rows, int count, const int16_t *weights, int32_t *totals) {
    for (ptrdiff_t i = 0; i < count; i++) {
        int32_t total = 0;
        EACH_UNIT total += rows[i][j] * weights[j];
        totals[i] = total;
    }
}

/* The sum of each column, and then the maximum of each. */
DEMINER_VECTORISED
static inline void pool_rows(const Row *rows, int count, float *pools) {
    enum { MOST_IN_A_WORD = 128 };
    int32_t totals[UNITS] = {0};
    Row peaks = {0};
    for (ptrdiff_t first = 0; first < count; first += MOST_IN_A_WORD) {
        ptrdiff_t last = first + MOST_IN_A_WORD < count ? first + MOST_IN_A_WORD : count;
        Row sums = {0};
        for (ptrdiff_t i = first; i < last; i++) EACH_UNIT {
                sums[j] += rows[i][j];
                peaks[j] = rows[i][j] > peaks[j] ? rows[i][j] : peaks[j];
            }
        EACH_UNIT totals[j] += sums[j];
    }
    EACH_UNIT {
        pools[j] = (float)totals[j] * (1.0f / (OUTPUT_SCALE * POOL_DIVISOR));
        pools[UNITS + j] = (float)peaks[j] * (1.0f / OUTPUT_SCALE);
    }
}

/* A row of UNITS floats. Left to itself, gcc vectorises the next loop the wrong way round. */
#if defined(__GNUC__)
typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));
#else
typedef float Lanes;
#endif
enum { GROUPS = UNITS * sizeof(float) / sizeof(Lanes) };
#define LANES(floats) ((const Lanes *)(floats))
#define EACH_GROUP for (int g = 0; g < GROUPS; g++)

/* outputs = max(floor, bias + inputs times weights), for a `count` that is a multiple of four. */
DEMINER_VECTORISED
static inline void apply_dense(const float (*weights)[UNITS], const float *bias, const float *inputs,
                               int count, float floor, float *DEMINER_RESTRICT outputs) {
    Lanes sums[GROUPS];
    EACH_GROUP sums[g] = LANES(bias)[g];
    for (int i = 0; i < count; i += 4, weights += 4, inputs += 4)
        EACH_GROUP sums[g] += (LANES(weights[0])[g] * inputs[0] + LANES(weights[1])[g] * inputs[1]) +
                              (LANES(weights[2])[g] * inputs[2] + LANES(weights[3])[g] * inputs[3]);
    EACH_GROUP((Lanes *)outputs)[g] = sums[g];
    EACH_UNIT outputs[j] = outputs[j] > floor ? outputs[j] : floor;
}

#endif
