/* The few things that differ between compilers and processors. */
#ifndef DEMINER_COMPILER_H
#define DEMINER_COMPILER_H

#include <stdint.h>
#include <stdlib.h>

/* Keeps gcc from unrolling a short loop before it can vectorise it. */
#if defined(__GNUC__) && !defined(__clang__)
#define DEMINER_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define DEMINER_KEEP_LOOP
#endif

/* Has a loop of a few rounds written out. */
#if defined(__clang__)
#define DEMINER_UNROLL _Pragma("unroll")
#elif defined(__GNUC__)
#define DEMINER_UNROLL _Pragma("GCC unroll 16")
#else
#define DEMINER_UNROLL
#endif

/* Promises that a loop's stores do not reach what its other rounds load. */
#if defined(__clang__)
#define DEMINER_NO_OVERLAP _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define DEMINER_NO_OVERLAP _Pragma("GCC ivdep")
#elif defined(_MSC_VER)
#define DEMINER_NO_OVERLAP __pragma(loop(ivdep))
#else
#define DEMINER_NO_OVERLAP
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#define DEMINER_RESTRICT __restrict
#define DEMINER_INLINE static __forceinline
static __inline int lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}
#else
#define DEMINER_RESTRICT __restrict__
#define DEMINER_INLINE static inline __attribute__((always_inline))
static inline int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
#endif

/* Asks for memory that will soon be used. */
#if defined(__GNUC__)
#define DEMINER_PREFETCH(address) __builtin_prefetch(address)
#else
#define DEMINER_PREFETCH(address) ((void)(address))
#endif

/* Lets AddressSanitizer see overruns within memory that we share out ourselves. */
#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define DEMINER_RED_ZONE 32
#define DEMINER_FORBID(start, size) ASAN_POISON_MEMORY_REGION(start, size)
#define DEMINER_PERMIT(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#else
#define DEMINER_RED_ZONE 0
#define DEMINER_FORBID(start, size) ((void)0)
#define DEMINER_PERMIT(start, size) ((void)0)
#endif

/* Written out for x86 without AVX2, where the builtin would be a library call. */
static inline int count_bits(uint64_t bits) {
#if defined(__GNUC__) && (defined(SIMD_AVX2) || !defined(__x86_64__))
    return __builtin_popcountll(bits);
#else
    bits -= (bits >> 1) & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + ((bits >> 2) & 0x3333333333333333u);
    bits = (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fu;
    return (int)((bits * 0x0101010101010101u) >> 56);
#endif
}

#endif
