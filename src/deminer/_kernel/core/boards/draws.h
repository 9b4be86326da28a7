/* Draws several boards side by side, one in each lane of the generator of `rng.pxd`. */
#ifndef DEMINER_DRAWS_H
#define DEMINER_DRAWS_H

#include "simd/routines.h"
#include "simd/vector.h"

enum { DRAW_WORDS = DRAWS * sizeof(uint64_t) / sizeof(Words) };

/* Floyd's steps of `draw` in generate.pyx, from `last` up to `room`, on masks of `size` bytes.
   Returns a bit for each mask that may be wrong, as `below` might have drawn again: one in 10^4. */
static unsigned draw_masks(const void *streams, uint32_t last, uint32_t room, uint8_t *masks,
                           ptrdiff_t size) {
    uint64_t by_word[4][DRAWS], picks[DRAWS];
    Words a[DRAW_WORDS], b[DRAW_WORDS], c[DRAW_WORDS], d[DRAW_WORDS], doubts[DRAW_WORDS] = {0};
    unsigned doubtful = 0;
    for (int k = 0; k < 4 * DRAWS; k++) by_word[k % 4][k / 4] = ((const uint64_t *)streams)[k];
    memcpy(a, by_word[0], sizeof a), memcpy(b, by_word[1], sizeof b);
    memcpy(c, by_word[2], sizeof c), memcpy(d, by_word[3], sizeof d);
    for (; last < room; last++) {
        const uint64_t bound = last + 1;
        DEMINER_UNROLL for (int k = 0; k < DRAW_WORDS; k++) {
            const Words total = a[k] + d[k], shifted = b[k] << 17;
            const Words word = (total << 23 | total >> 41) + a[k];
            c[k] ^= a[k], d[k] ^= b[k], b[k] ^= c[k], a[k] ^= d[k], c[k] ^= shifted;
            d[k] = d[k] << 45 | d[k] >> 19;
            const Words product = times_lane(word >> 32, (uint32_t)bound), pick = product >> 32;
            doubts[k] |= (product & 0xffffffffu) - bound;
            memcpy((char *)picks + k * sizeof pick, &pick, sizeof pick);
        }
        DEMINER_UNROLL for (ptrdiff_t k = 0; k < DRAWS; k++) {
            uint8_t *mask = masks + k * size;
            mask[last] = mask[picks[k]];
            mask[picks[k]] = 1;
        }
    }
    memcpy(picks, doubts, sizeof picks);
    for (int k = 0; k < DRAWS; k++) doubtful |= (unsigned)(picks[k] >> 63) << k;
    return doubtful;
}

#endif
