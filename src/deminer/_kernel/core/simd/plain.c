/* The routines in standard C, for any compiler and processor. */
#define SIMD_PLAIN
#define SIMD_NAME "plain"
#include "simd/table.h"

const Routines *plain_routines(void) { return &ROUTINES; }
