/* The routines in the 128-bit vectors that the whole build may use. They need gcc or clang. */
#if defined(__GNUC__) && defined(__aarch64__)
#define SIMD_NEON
#define SIMD_NAME "neon"
#elif defined(__GNUC__) && defined(__wasm_simd128__)
#define SIMD_WASM
#define SIMD_NAME "wasm"
#elif defined(__GNUC__) && defined(__SSE2__)
#define SIMD_SSE2
#define SIMD_NAME "sse2"
#endif

#ifdef SIMD_NAME
#include "simd/table.h"

const Routines *baseline_routines(void) { return &ROUTINES; }
#else
#include "simd/routines.h"

const Routines *baseline_routines(void) { return NULL; }
#endif
