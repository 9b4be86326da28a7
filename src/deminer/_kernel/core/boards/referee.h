/* The game that a solver plays against. It alone sees the board, and it alone says won or lost.
 *
 * It is like a Field without floods or flags, on the grid of a Knowledge. A solver opens the
 * neighbours of a 0 by its own logic, so those proofs are checked too.
 */
#ifndef DEMINER_REFEREE_H
#define DEMINER_REFEREE_H

#include <stdint.h>

enum { MINED_BIT = 4, MINED = 1 << MINED_BIT, SHOWN = 2 * MINED }; /* added to a cell's number */

typedef struct {
    int height, width, stride, size; /* those of the Knowledge */
    uint8_t *mines;                  /* 1 on each, and 0 on the border */
    uint8_t *numbers;                /* each cell's, plus MINED and SHOWN */
    int safe_left;                   /* safe cells still covered */
} Referee;

#endif
