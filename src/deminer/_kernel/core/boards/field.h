/* One game. `field.pxd` has its moves, and `flood.h` its flood. */
#ifndef DEMINER_FIELD_H
#define DEMINER_FIELD_H

#include <stdint.h>

enum { SPAN = 32 }; /* the cells of a row that the flood takes at a time */

enum { MINE_NUMBER = 9 }; /* a mine's, among the numbers of a batch */

typedef struct {
    int32_t height, width;
    int8_t *cells;       /* what the player sees */
    const uint8_t *mask; /* 1 on each mine; NULL until they are laid */
    uint8_t *numbers;    /* the mask's neighbour counts */
    int32_t *slots;      /* the flood's memory */
    int32_t safe_left;   /* safe cells still covered */
    int32_t flags;
    int state;
} Field;

/* Rows lie a power of two spans apart, so that no division is needed to find a span's row. */
static inline int span_shift(int32_t width) {
    int shift = 0;
    while (SPAN << shift < width) shift++;
    return shift;
}

static inline int32_t field_spans(int32_t height, int32_t width) {
    return height << span_shift(width);
}

/* First each span's touched cells, which are none between moves, and then the queue. */
static inline int32_t field_slots(int32_t height, int32_t width) {
    return 2 * field_spans(height, width);
}

#endif
