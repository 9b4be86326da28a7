/* What a player knows: the position, and all that has been proved from it. The board is the
 * referee's, and nothing that takes only a Knowledge can reach it.
 *
 * A cell is an index into a grid with a border two cells deep, so no loop checks bounds. The byte
 * planes lie in one block, so a copy is one memcpy. Only `state` means anything on the border.
 */
#ifndef DEMINER_KNOWLEDGE_H
#define DEMINER_KNOWLEDGE_H

#include <stdint.h>

#include "logic/tiling.h"

enum { STATE_UNDECIDED, STATE_SAFE /* and still covered */, STATE_MINE, STATE_OPEN, STATE_BORDER };

/* The values of a position's cells, beside 0 to 8. A blank is open, with a number to ignore. */
enum { CELL_HIDDEN = -1, CELL_FLAG = -2, CELL_EXPLODED = -3, CELL_BLANK = 9 };

typedef struct {
    int height, width, stride, size; /* `stride` and `size` count the border */
    int offsets[8];                  /* from a cell to its neighbour in each direction */
    int undecided;                   /* cells */
    int mines_left;                  /* among the undecided cells */
    int opened;                      /* cells */
    int conflict;                    /* a clue that cannot be met, or 0 */

    uint8_t *state;
    uint8_t *around; /* the ring of undecided neighbours */
    int8_t *need;    /* the cell's number, or 0 if it shows none, less the known mines beside it */
    uint8_t *live;   /* 1 on a clue with undecided neighbours, unless it is waiting in `changed` */
    uint8_t *listed; /* 1 on a clue that is in `unpaired` */

    int32_t *changed;  /* clues that the one-clue rule has yet to see */
    int32_t *unpaired; /* clues that the two-clue rule has yet to see */
    int32_t *safe;     /* cells that became SAFE; the caller empties it */
    int changed_count, unpaired_count, safe_count;
    int32_t *marks; /* scratch, which is 0 on every cell between calls */
    Tiling *tiling; /* scratch, for sweeps */
} Knowledge;

#endif
