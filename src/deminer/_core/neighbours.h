/* Counts the mines around each cell, in loops that the compiler vectorises. */
#ifndef DEMINER_NEIGHBOURS_H
#define DEMINER_NEIGHBOURS_H

#include <stddef.h>
#include <stdint.h>

#include "compiler.h"

enum { NEIGHBOURS_CHUNK = 2048 }; /* cells whose column sums stay in the first-level cache */

static inline ptrdiff_t neighbours_min(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }

/* Fills out[begin:end] from a height x width mask. Returns 0 if it read a byte above 1.

   The grid is taken as one long row, so narrow boards fill the vector units too. Each count is
   three column sums less the cell. That wraps around at the sides, which the last loop undoes. */
DEMINER_VECTORISED static int count_span(
    const uint8_t *DEMINER_RESTRICT mask, uint8_t *DEMINER_RESTRICT out,
    ptrdiff_t height, ptrdiff_t width, ptrdiff_t begin, ptrdiff_t end
) {
    static const uint8_t nothing[NEIGHBOURS_CHUNK + 2] = {0};
    uint8_t sums[NEIGHBOURS_CHUNK + 2]; /* sums[k] belongs to cell begin - 1 + k */
    uint8_t seen = 0;
    const ptrdiff_t size = height * width, last_row = size - width;
    ptrdiff_t next_row = (begin + width - 1) / width * width;

    for (; begin < end; begin += NEIGHBOURS_CHUNK) {
        const ptrdiff_t length = neighbours_min(NEIGHBOURS_CHUNK, end - begin);
        const ptrdiff_t stop = neighbours_min(begin + length + 1, size);
        ptrdiff_t cell = begin ? begin - 1 : 0, k;

        sums[0] = sums[length + 1] = 0;
        while (cell < stop) { /* the top row, the rows between, the bottom row */
            const ptrdiff_t until =
                neighbours_min(stop, cell < width ? width : cell < last_row ? last_row : size);
            const uint8_t *above = cell < width ? nothing : mask + cell - width;
            const uint8_t *below = cell < last_row ? mask + cell + width : nothing;
            uint8_t *sum = sums + (cell - begin + 1);
            for (k = 0; k < until - cell; k++) {
                sum[k] = (uint8_t)(above[k] + mask[cell + k] + below[k]);
                seen |= mask[cell + k];
            }
            cell = until;
        }
        for (k = 0; k < length; k++)
            out[begin + k] = (uint8_t)(sums[k] + sums[k + 1] + sums[k + 2] - mask[begin + k]);

        if (next_row == begin) {
            out[begin] -= sums[0];
            next_row += width;
        }
        for (; next_row < begin + length; next_row += width) {
            out[next_row - 1] -= sums[next_row - begin + 1];
            out[next_row] -= sums[next_row - begin];
        }
        if (next_row == begin + length) out[next_row - 1] -= sums[length + 1];
    }
    return seen <= 1;
}

#endif
