/* The few operations on vectors that differ by instruction set. The file that includes this has
 * named one: SIMD_AVX2, SIMD_NEON, SIMD_WASM, SIMD_SSE2 or SIMD_PLAIN. All give the same bits.
 *
 * A Vector is a register of bits, seen as 32-bit lanes or as bytes, and takes C's own & | ^ and ~.
 * Words, Shorts and Floats take C's arithmetic. Plain C has single numbers for all of them.
 */
#ifndef DEMINER_VECTOR_H
#define DEMINER_VECTOR_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#error "The core needs a little-endian processor."
#endif

#if defined(SIMD_AVX2)
#include <immintrin.h>
#define VECTOR_BYTES 32
#elif defined(SIMD_NEON)
#include <arm_neon.h>
#define VECTOR_BYTES 16
#elif defined(SIMD_WASM)
#include <wasm_simd128.h>
#define VECTOR_BYTES 16
#elif defined(SIMD_SSE2)
#include <emmintrin.h>
#define VECTOR_BYTES 16
#else
#define VECTOR_BYTES 8
#endif

#if defined(SIMD_PLAIN)
typedef uint64_t Vector, Words;
typedef int16_t Shorts;
typedef float Floats;
#else
typedef uint32_t Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t Words __attribute__((vector_size(VECTOR_BYTES)));
typedef int8_t Bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t Shorts __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));
typedef float Floats __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
#endif

enum { VECTOR_LANES = VECTOR_BYTES / 4 };

#if defined(SIMD_NEON)
enum { VECTOR_REGISTERS = 32 };
#else
enum { VECTOR_REGISTERS = 16 };
#endif

#define EACH_BYTE UINT64_C(0x0101010101010101)
#define BIT_OF_BYTE UINT64_C(0x8040201008040201) /* bit k, in byte k */

DEMINER_INLINE Vector load_vector(const void *from) {
    Vector vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

DEMINER_INLINE void store_vector(void *to, Vector vector) { memcpy(to, &vector, sizeof vector); }

/* Fewer bytes than a vector's, in two moves that overlap. A call would spill every register. */
DEMINER_INLINE void copy_few(uint8_t *to, const uint8_t *from, ptrdiff_t count) {
    DEMINER_UNROLL for (size_t move = VECTOR_BYTES / 2; move; move /= 2) {
        if (count < (ptrdiff_t)move) continue;
        memcpy(to, from, move), memcpy(to + count - move, from + count - move, move);
        return;
    }
}

/* For an end of an array, where `room` bytes are left: maybe too few. Those past them read as 0. */
DEMINER_INLINE Vector load_within(const void *from, ptrdiff_t room) {
    if (room >= VECTOR_BYTES) return load_vector(from);
    uint8_t bytes[VECTOR_BYTES] = {0};
    copy_few(bytes, (const uint8_t *)from, room);
    return load_vector(bytes);
}

DEMINER_INLINE void store_within(void *to, ptrdiff_t room, Vector vector) {
    uint8_t bytes[VECTOR_BYTES];
    store_vector(room >= VECTOR_BYTES ? to : bytes, vector);
    if (room < VECTOR_BYTES) copy_few((uint8_t *)to, bytes, room);
}

DEMINER_INLINE Vector repeat_lane(uint32_t lane) {
#if defined(SIMD_PLAIN)
    return lane * UINT64_C(0x100000001);
#else
    return (Vector){0} + lane;
#endif
}

DEMINER_INLINE Vector repeat_byte(uint8_t byte) { return repeat_lane(byte * 0x01010101u); }

DEMINER_INLINE int is_zero(Vector vector) {
#if defined(SIMD_AVX2)
    return _mm256_testz_si256((__m256i)vector, (__m256i)vector);
#elif defined(SIMD_NEON)
    return !vgetq_lane_u64((uint64x2_t)vpmaxq_u32((uint32x4_t)vector, (uint32x4_t)vector), 0);
#elif defined(SIMD_WASM)
    return !wasm_v128_any_true((v128_t)vector);
#elif defined(SIMD_SSE2)
    return _mm_movemask_epi8((__m128i)(vector == 0)) == 0xffff;
#else
    return !vector;
#endif
}

/* ---- Lanes ---- */

/* Shifts each lane towards its low bits, or towards its high bits if `bits` is negative. */
DEMINER_INLINE Vector shift_lanes(Vector vector, int bits) {
#if defined(SIMD_PLAIN)
    return bits < 0 ? vector << -bits & repeat_lane(~0u << -bits)
                    : vector >> bits & repeat_lane(~0u >> bits);
#else
    return bits < 0 ? vector << -bits : vector >> bits;
#endif
}

/* Each lane takes the value of the next one, and the last takes 0. */
DEMINER_INLINE Vector next_lanes(Vector vector) {
#if defined(SIMD_AVX2)
    const __m256i all = (__m256i)vector;
    return (Vector)_mm256_alignr_epi8(_mm256_permute2x128_si256(all, all, 0x81), all, 4);
#elif defined(SIMD_NEON)
    return (Vector)vextq_u32((uint32x4_t)vector, vdupq_n_u32(0), 1);
#elif defined(SIMD_WASM)
    return (Vector)wasm_i32x4_shuffle((v128_t)vector, wasm_i32x4_splat(0), 1, 2, 3, 4);
#elif defined(SIMD_SSE2)
    return (Vector)_mm_srli_si128((__m128i)vector, 4);
#else
    return vector >> 32;
#endif
}

/* Each lane takes the value of the one before, and the first takes 0. */
DEMINER_INLINE Vector previous_lanes(Vector vector) {
#if defined(SIMD_AVX2)
    const __m256i all = (__m256i)vector;
    return (Vector)_mm256_alignr_epi8(all, _mm256_permute2x128_si256(all, all, 0x08), 12);
#elif defined(SIMD_NEON)
    return (Vector)vextq_u32(vdupq_n_u32(0), (uint32x4_t)vector, 3);
#elif defined(SIMD_WASM)
    return (Vector)wasm_i32x4_shuffle(wasm_i32x4_splat(0), (v128_t)vector, 3, 4, 5, 6);
#elif defined(SIMD_SSE2)
    return (Vector)_mm_slli_si128((__m128i)vector, 4);
#else
    return vector << 32;
#endif
}

/* Each word must fit a lane. */
DEMINER_INLINE Words times_lane(Words words, uint32_t factor) {
#if defined(SIMD_AVX2)
    return (Words)_mm256_mul_epu32((__m256i)words, (__m256i)repeat_lane(factor));
#elif defined(SIMD_NEON)
    return (Words)vmull_n_u32(vmovn_u64((uint64x2_t)words), factor);
#elif defined(SIMD_SSE2)
    return (Words)_mm_mul_epu32((__m128i)words, (__m128i)repeat_lane(factor));
#else
    return words * factor;
#endif
}

/* ---- Bytes. A "mask" has all the bits of a byte, or none. ---- */

DEMINER_INLINE Vector add_bytes(Vector a, Vector b) {
#if defined(SIMD_PLAIN)
    const Vector low = repeat_byte(0x7f);
    return ((a & low) + (b & low)) ^ ((a ^ b) & ~low);
#else
    typedef uint8_t Wrapping __attribute__((vector_size(VECTOR_BYTES)));
    return (Vector)((Wrapping)a + (Wrapping)b);
#endif
}

/* A mask of the bytes that are 0. */
DEMINER_INLINE Vector zero_bytes(Vector vector) {
#if defined(SIMD_PLAIN)
    const Vector low = repeat_byte(0x7f), tops = ~(((vector & low) + low) | vector | low);
    return (tops >> 7) * 0xff;
#else
    return (Vector)((Bytes)vector == 0);
#endif
}

/* A mask of the bytes that have a value. */
DEMINER_INLINE Vector bytes_equal(Vector vector, int byte) {
#if defined(SIMD_PLAIN)
    return zero_bytes(vector ^ repeat_byte((uint8_t)byte));
#else
    return (Vector)((Bytes)vector == (int8_t)byte);
#endif
}

DEMINER_INLINE Vector choose(Vector mask, Vector where_set, Vector elsewhere) {
    return elsewhere ^ (mask & (where_set ^ elsewhere));
}

/* Each byte takes the value of the next one, and the last takes the first of `after`. */
DEMINER_INLINE Vector next_bytes(Vector vector, Vector after) {
#if defined(SIMD_AVX2)
    const __m256i halves = _mm256_permute2x128_si256((__m256i)vector, (__m256i)after, 0x21);
    return (Vector)_mm256_alignr_epi8(halves, (__m256i)vector, 1);
#elif defined(SIMD_NEON)
    return (Vector)vextq_u8((uint8x16_t)vector, (uint8x16_t)after, 1);
#elif defined(SIMD_WASM)
    return (Vector)wasm_i8x16_shuffle((v128_t)vector, (v128_t)after, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
                                      11, 12, 13, 14, 15, 16);
#elif defined(SIMD_SSE2)
    return (Vector)(_mm_srli_si128((__m128i)vector, 1) | _mm_slli_si128((__m128i)after, 15));
#else
    return vector >> 8 | after << 56;
#endif
}

/* Each byte takes the value of the one before, and the first takes the last of `before`. */
DEMINER_INLINE Vector previous_bytes(Vector vector, Vector before) {
#if defined(SIMD_AVX2)
    const __m256i halves = _mm256_permute2x128_si256((__m256i)before, (__m256i)vector, 0x21);
    return (Vector)_mm256_alignr_epi8((__m256i)vector, halves, 15);
#elif defined(SIMD_NEON)
    return (Vector)vextq_u8((uint8x16_t)before, (uint8x16_t)vector, 15);
#elif defined(SIMD_WASM)
    return (Vector)wasm_i8x16_shuffle((v128_t)before, (v128_t)vector, 15, 16, 17, 18, 19, 20, 21,
                                      22, 23, 24, 25, 26, 27, 28, 29, 30);
#elif defined(SIMD_SSE2)
    return (Vector)(_mm_slli_si128((__m128i)vector, 1) | _mm_srli_si128((__m128i)before, 15));
#else
    return vector << 8 | before >> 56;
#endif
}

/* Bit k of the result is the given bit of byte k. */
DEMINER_INLINE uint32_t gather_bits(Vector vector, int bit) {
#if defined(SIMD_AVX2)
    return (uint32_t)_mm256_movemask_epi8((__m256i)(vector << (7 - bit)));
#elif defined(SIMD_NEON)
    const uint8x16_t set = vtstq_u8((uint8x16_t)vector, vdupq_n_u8((uint8_t)(1 << bit)));
    uint8x16_t sums = vandq_u8(set, (uint8x16_t)vdupq_n_u64(BIT_OF_BYTE));
    for (int step = 0; step < 3; step++) sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u16((uint16x8_t)sums, 0);
#elif defined(SIMD_WASM)
    return wasm_i8x16_bitmask((v128_t)(vector << (7 - bit)));
#elif defined(SIMD_SSE2)
    return (uint32_t)_mm_movemask_epi8((__m128i)(vector << (7 - bit)));
#else
    return (uint32_t)((vector >> bit & EACH_BYTE) * UINT64_C(0x0102040810204080) >> 56);
#endif
}

/* The other way: a mask of byte k, if bit k is set. */
DEMINER_INLINE Vector spread_bits(uint32_t bits) {
#if defined(SIMD_PLAIN)
    const Vector own_bits = (bits & 0xff) * EACH_BYTE & BIT_OF_BYTE;
    return ((own_bits + repeat_byte(0x7f)) >> 7 & EACH_BYTE) * 0xff;
#else
    const Bytes own_bit = (Bytes)((Words){0} + BIT_OF_BYTE);
#if defined(SIMD_AVX2)
    const __m256i source = (__m256i)(Words){0, EACH_BYTE, 2 * EACH_BYTE, 3 * EACH_BYTE};
    const Bytes copies = (Bytes)_mm256_shuffle_epi8((__m256i)repeat_lane(bits), source);
#elif defined(SIMD_NEON)
    const Bytes copies =
        (Bytes)vqtbl1q_u8((uint8x16_t)repeat_lane(bits), (uint8x16_t)(Words){0, EACH_BYTE});
#else
    const Bytes copies = (Bytes)(Words){(bits & 0xff) * EACH_BYTE, (bits >> 8 & 0xff) * EACH_BYTE};
#endif
    return (Vector)((copies & own_bit) == own_bit);
#endif
}

/* Likewise, with 1 in place of a mask. */
DEMINER_INLINE Vector spread_flags(uint32_t bits) {
#if defined(SIMD_PLAIN)
    return ((bits & 0x7f) * UINT64_C(0x2040810204081) & EACH_BYTE) | (Vector)(bits & 0x80) << 49;
#else
    return spread_bits(bits) & repeat_byte(1);
#endif
}

/* ---- Shorts ---- */

/* It wraps round, which C's own + on signed vectors need not. */
DEMINER_INLINE void add_shorts(Shorts *totals, Shorts terms) {
#if defined(SIMD_PLAIN)
    *totals = (Shorts)(*totals + terms);
#else
    typedef uint16_t Wrapping __attribute__((vector_size(VECTOR_BYTES)));
    *totals = (Shorts)((Wrapping)*totals + (Wrapping)terms);
#endif
}

/* Brings each within 0 to 255. */
DEMINER_INLINE Shorts clip_to_byte(Shorts values) {
#if defined(SIMD_AVX2)
    const __m256i raised = _mm256_max_epi16((__m256i)values, _mm256_setzero_si256());
    return (Shorts)_mm256_min_epi16(raised, _mm256_set1_epi16(255));
#elif defined(SIMD_NEON)
    return (Shorts)vminq_s16(vmaxq_s16((int16x8_t)values, vdupq_n_s16(0)), vdupq_n_s16(255));
#elif defined(SIMD_WASM)
    const v128_t raised = wasm_i16x8_max((v128_t)values, wasm_i16x8_splat(0));
    return (Shorts)wasm_i16x8_min(raised, wasm_i16x8_splat(255));
#elif defined(SIMD_SSE2)
    return (Shorts)_mm_min_epi16(_mm_max_epi16((__m128i)values, (__m128i){0}), _mm_set1_epi16(255));
#else
    const Shorts raised = values > 0 ? values : 0;
    return raised < 255 ? raised : 255;
#endif
}

/* For each pair of weights, its dot product with the one pair of inputs. That must fit a short. */
DEMINER_INLINE Shorts dot_pairs(const int8_t *weights, const uint8_t *inputs) {
#if defined(SIMD_AVX2)
    int16_t pair;
    memcpy(&pair, inputs, 2);
    return (Shorts)_mm256_maddubs_epi16(_mm256_set1_epi16(pair), (__m256i)load_vector(weights));
#elif defined(SIMD_PLAIN)
    return (Shorts)(weights[0] * inputs[0] + weights[1] * inputs[1]);
#else
    const Vector pairs = load_vector(weights);
    return ((Shorts)(pairs << 8) >> 8) * inputs[0] + ((Shorts)pairs >> 8) * inputs[1];
#endif
}

#endif
