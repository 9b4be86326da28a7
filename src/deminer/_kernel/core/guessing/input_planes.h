/* The input planes: one value a cell, on the grid of a Knowledge. Features are read from them. */
#ifndef DEMINER_INPUT_PLANES_H
#define DEMINER_INPUT_PLANES_H

#include <stddef.h>
#include <stdint.h>

/* Kinds of cell. The first five are the states of knowledge.pxd. */
enum { KIND_INTERIOR, KIND_SAFE, KIND_MINE, KIND_OPEN, KIND_BORDER, KIND_FRONTIER };

enum {
    CERTAIN = 65535, /* Chances are in 65,536ths. An uncertain cell lies between 0 and this. */
    CHUNK = 32,      /* cells that a pass takes at once */
    PLANE_SLACK = 128 /* cells past the end of a plane that a pass may touch */
};

typedef struct {
    ptrdiff_t stride;
    ptrdiff_t first, last; /* Only these cells may be selected. Two rows more are filled in. */
    uint16_t *risk;        /* an uncertain cell's chance of a mine, else 0 */
    uint16_t *wall;        /* the chance that the cell will never show a number */
    uint16_t *place;       /* 1 + a selected cell's index among them, else 0 */
    uint16_t *clue_cells;  /* how many uncertain neighbours an open cell has */
    uint8_t *kind;
    /* A code packs flags into bit fields, so that one sum over the neighbours counts each. */
    uint8_t *uncertain_code; /* 1 in the interior, and 16 on the frontier */
    uint8_t *clear_code;     /* 1 on a safe cell, and 16 on an open one */
    uint8_t *around;         /* the sum of the neighbours' uncertain codes */
    uint8_t *tight_code;     /* 1, 8 or 64 on a clue with two, three or four uncertain neighbours */
    uint8_t *selected;       /* 1 on the cells that get features */
    uint8_t *deep;           /* 1 on the other cells of the interior */
    uint8_t *in_region;      /* 1 if selected or deep, and on a clue that joins separate cells */
} InputPlanes;

#endif
