/* The scan of the interior for the `fast` strategy. */
#ifndef DEMINER_SAFEST_H
#define DEMINER_SAFEST_H

#include <string.h>

#include "base/adjacency.h"
#include "base/compiler.h"
#include "logic/knowledge.h"

/* `ring_size` in a form that vectorises: few processors can shift a vector of bytes. */
static inline uint8_t ring_size_of_byte(uint8_t ring) {
    uint8_t size = 0;
    for (int direction = 0; direction < 8; direction++) {
        size = (uint8_t)(size + ((int8_t)ring < 0));
        ring = (uint8_t)(ring + ring);
    }
    return size;
}

static int loneliest_inside(const Knowledge *known) {
    const uint8_t *state = known->state, *around = known->around, *live = known->live;
    const ptrdiff_t stride = known->stride, end = (known->height + 2) * stride;
    enum { BLOCK = 1024, NONE = 255 };
    uint8_t counts[BLOCK], fewest = NONE;
    /* Whole vectors, with no odd cells left over. The first and last may read a little of the
     * planes on either side, but only for cells of the border. */
    ptrdiff_t choice = 0;
    for (ptrdiff_t first = 2 * stride & ~31; first < end; first += BLOCK) {
        const ptrdiff_t length = (end - first < BLOCK ? end - first + 31 : BLOCK) & ~31;
        uint8_t least = NONE;
        for (ptrdiff_t i = 0; i < length; i++) {
            const uint8_t barred = state[first + i] | ring_sum(live + first + i, stride);
            const uint8_t count = ring_size_of_byte(around[first + i]) | (uint8_t)-(barred != 0);
            counts[i] = count;
            least = count < least ? count : least;
        }
        if (least < fewest) {
            fewest = least;
            choice = first + ((const uint8_t *)memchr(counts, least, (size_t)length) - counts);
        }
    }
    return (int)choice;
}

#endif
