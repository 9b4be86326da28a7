/* The passes of a sketch that run over whole planes of cells. */
#ifndef DEMINER_SKETCH_H
#define DEMINER_SKETCH_H

#include "adjacency.h"
#include "compiler.h"

/* Kinds of cell. The first five are the states of knowledge.pxd. */
enum { KIND_INTERIOR, KIND_SAFE, KIND_MINE, KIND_OPEN, KIND_BORDER, KIND_FRONTIER };

typedef struct {
    int size, stride;
    float *risk;     /* the chance of an uncertain cell, else 0 */
    float *wall;     /* the chance that the cell will never show a number */
    uint8_t *kind;
    uint8_t *ring;   /* of uncertain neighbours */
    uint8_t *doubts; /* interior neighbours, plus 16 times those on the frontier */
    uint8_t *helps;  /* safe neighbours, plus 16 times the open ones */
    uint8_t *is_clue;
    uint8_t *flags;  /* the cells to describe */
} Canvas;

/* Paint every undecided cell as if it lay in the interior. */
DEMINER_VECTORISED
static inline void paint_ground(Canvas canvas, const uint8_t *state, uint8_t interior_kind, float chance) {
    float risk = interior_kind == KIND_INTERIOR ? chance : 0;
    for (int i = 0; i < canvas.size; i++)
        canvas.kind[i] = state[i] == KIND_INTERIOR ? interior_kind : state[i];
    for (int i = 0; i < canvas.size; i++) {
        int kind = state[i];
        float undecided = (float)(kind == KIND_INTERIOR);
        canvas.risk[i] = undecided * risk;
        canvas.wall[i] = undecided * chance + (float)((kind == KIND_MINE) | (kind == KIND_BORDER));
    }
}

/* Fill the planes that follow from `kind`, and flag the cells on which the game turns. */
DEMINER_VECTORISED
static inline void count_kinds(Canvas canvas, int *edges, int *corners) {
    const uint8_t *kind = canvas.kind;
    uint8_t *spare = canvas.flags;
    ptrdiff_t stride = canvas.stride, size = canvas.size, last = size - stride - 1;
    for (int i = 0; i < size; i++)
        spare[i] = (kind[i] == KIND_INTERIOR) | (kind[i] == KIND_FRONTIER);
    for (ptrdiff_t i = stride + 1; i < last; i++) canvas.ring[i] = flagged_ring(spare + i, stride);
    for (int i = 0; i < size; i++)
        spare[i] = kind[i] == KIND_FRONTIER ? 16 : kind[i] == KIND_INTERIOR;
    for (ptrdiff_t i = stride + 1; i < last; i++) canvas.doubts[i] = ring_sum(spare + i, stride);
    for (int i = 0; i < size; i++) spare[i] = kind[i] == KIND_OPEN ? 16 : kind[i] == KIND_SAFE;
    for (ptrdiff_t i = stride + 1; i < last; i++) canvas.helps[i] = ring_sum(spare + i, stride);
    for (int i = 0; i < size; i++)
        canvas.is_clue[i] = (kind[i] == KIND_OPEN) & (canvas.ring[i] != 0);

    uint16_t on_edges = 0, in_corners = 0; /* The networks see no board that could wrap these. */
    for (int i = 0; i < size; i++) {
        uint8_t doubts = canvas.doubts[i], inside = doubts & 15, frontier = doubts >> 4;
        uint8_t is_inside = kind[i] == KIND_INTERIOR, uncertain = inside + frontier;
        canvas.flags[i] = (kind[i] == KIND_FRONTIER) | ((kind[i] == KIND_SAFE) & (doubts != 0)) |
                          (is_inside & (uncertain < (uint8_t)(5 + (frontier != 0))));
        on_edges += is_inside & (inside == 5);
        in_corners += is_inside & (doubts == 3);
    }
    *edges = on_edges;
    *corners = in_corners;
}

#endif
