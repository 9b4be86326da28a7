/* The routines in AVX2, for x86-64 processors that turn out to have it. They need gcc or clang. */
#if defined(__GNUC__) && defined(__x86_64__)
#define SIMD_AVX2
#define SIMD_NAME "avx2"

#include <immintrin.h> /* The system's headers keep their own targets. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#if defined(_WIN32) || defined(__CYGWIN__)
/* There gcc does not align the stack for the registers that it spills (its bug 54412). */
#define REPLACE_MOVE(move, instead) ".macro " move " both:vararg\n" instead " \\both\n.endm\n"
__asm__(REPLACE_MOVE("vmovdqa", "vmovdqu"));
__asm__(REPLACE_MOVE("vmovaps", "vmovups"));
__asm__(REPLACE_MOVE("vmovapd", "vmovupd"));
#endif
#endif

#include "simd/table.h"

#if defined(__clang__)
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const Routines *avx2_routines(void) {
    const int has_all = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    return has_all ? &ROUTINES : NULL;
}
#else
#include "simd/routines.h"

const Routines *avx2_routines(void) { return NULL; }
#endif
