/* A position painted on planes of cells, and the passes that run over whole planes. */
#ifndef DEMINER_CANVAS_H
#define DEMINER_CANVAS_H

#include <string.h>

#include "base/adjacency.h"
#include "base/compiler.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

/* Kinds of cell. The first five are the states of knowledge.pxd. */
enum { KIND_INTERIOR, KIND_SAFE, KIND_MINE, KIND_OPEN, KIND_BORDER, KIND_FRONTIER };

enum {
    CERTAIN = 65535, /* Chances are in 65,536ths, and an uncertain cell's lies between 0 and this. */
    CHUNK = 32,      /* cells that a pass takes at once */
    PLANE_SLACK = 128 /* cells past the end of a plane that a pass may touch */
};

typedef struct {
    ptrdiff_t stride;
    ptrdiff_t first, last; /* Only these cells may be described, and two rows more are painted. */
    uint16_t *risk;        /* the chance of an uncertain cell, else 0 */
    uint16_t *wall;        /* the chance that the cell will never show a number */
    uint16_t *place;       /* 1 + a described cell's place in the list, else 0 */
    uint16_t *clue_cells;  /* an open cell's uncertain neighbours */
    uint8_t *kind;
    uint8_t *unsure_code;  /* 1 in the interior, and 16 on the frontier */
    uint8_t *clear_code;   /* 1 on a safe cell, and 16 on an open one */
    uint8_t *unsure;       /* the sum of the neighbours' unsure codes */
    uint8_t *tight_code;   /* 1, 8 or 64 on a clue with two, three or four of them */
    uint8_t *wanted;       /* 1 on the cells to describe */
    uint8_t *deep;         /* 1 on the other cells of the interior */
    uint8_t *land;         /* 1 if wanted or deep, and on a clue that joins cells which do not touch */
} Canvas;

DEMINER_INLINE uint16_t lesser(uint16_t a, uint16_t b) { return a < b ? a : b; }
DEMINER_INLINE uint16_t greater(uint16_t a, uint16_t b) { return a > b ? a : b; }
DEMINER_INLINE uint8_t at_most(uint8_t a, uint8_t b) { return a < b ? a : b; }
DEMINER_INLINE uint16_t mask_of(int condition) { return condition ? 0xffff : 0; }

#define EACH_OF_CHUNK \
    DEMINER_KEEP_LOOP DEMINER_NO_OVERLAP for (ptrdiff_t lane = 0, i = at; lane < CHUNK; lane++, i++)

/* Paint every undecided cell as if it lay in the interior. */
DEMINER_VECTORISED
static inline void paint_ground(const Canvas *given, const uint8_t *state, uint8_t interior_kind,
                                uint16_t chance) {
    const Canvas canvas = *given; /* A byte store could alias the struct. */
    ptrdiff_t from = canvas.first - 2 * canvas.stride - 2, to = canvas.last + 2 * canvas.stride + 2;
    uint16_t risk = interior_kind == KIND_INTERIOR ? chance : 0;
    memcpy(canvas.kind + from, state + from, to - from);
    memset(canvas.kind + to, KIND_BORDER, CHUNK);
    for (ptrdiff_t at = from; at < to; at += CHUNK) EACH_OF_CHUNK {
            uint8_t kind = canvas.kind[i];
            uint16_t undecided = -(int8_t)(kind == KIND_INTERIOR);
            uint16_t solid = -(int8_t)((kind == KIND_MINE) | (kind == KIND_BORDER));
            canvas.kind[i] = kind == KIND_INTERIOR ? interior_kind : kind;
            canvas.risk[i] = undecided & risk;
            canvas.wall[i] = (undecided & chance) | solid;
        }
}

/* Whether a cell's uncertain neighbours fall into several groups, by Yokoi's count of them. */
DEMINER_INLINE uint8_t is_bridge(const uint8_t *code, ptrdiff_t stride) {
    const ptrdiff_t up = -stride, down = stride;
    const ptrdiff_t round[9] = {up, up + 1, 1, down + 1, down, down - 1, -1, up - 1, up};
    uint8_t groups = 0;
    for (int side = 0; side < 8; side += 2) {
        groups += (code[round[side]] == 0) & ((code[round[side + 1]] | code[round[side + 2]]) != 0);
    }
    return groups > 1;
}

/* Fill the planes that follow from `kind`, and pick the cells on which the game turns. Count the
 * interior cells with just five uncertain neighbours, and with three, all in the interior. */
DEMINER_VECTORISED
static inline void count_kinds(const Canvas *given, int *edges, int *corners) {
    const Canvas canvas = *given;
    ptrdiff_t margin = canvas.stride + 1;
    uint8_t on_edges[CHUNK] = {0}, in_corners[CHUNK] = {0}, clue_cells[CHUNK];
    for (ptrdiff_t at = canvas.first - 2 * margin; at < canvas.last + 2 * margin; at += CHUNK)
        EACH_OF_CHUNK {
            uint8_t kind = canvas.kind[i];
            canvas.unsure_code[i] = kind == KIND_FRONTIER ? 16 : kind == KIND_INTERIOR;
            canvas.clear_code[i] = kind == KIND_OPEN ? 16 : kind == KIND_SAFE;
        }
    for (ptrdiff_t at = canvas.first - margin; at < canvas.last + margin; at += CHUNK) {
        /* The last chunk runs on into cells whose neighbours were not painted. */
        uint8_t lanes = (uint8_t)(canvas.last + margin - at < CHUNK ? canvas.last + margin - at : CHUNK);
        EACH_OF_CHUNK {
            uint8_t kind = canvas.kind[i], unsure = ring_sum(canvas.unsure_code + i, canvas.stride);
            uint8_t uncertain = (unsure & 15) + (unsure >> 4), inside = kind == KIND_INTERIOR;
            uint8_t cells = uncertain & -(kind == KIND_OPEN);
            uint8_t enclosed = uncertain < (uint8_t)(5 + (unsure > 15));
            uint8_t outside = (kind == KIND_FRONTIER) | ((kind == KIND_SAFE) & (unsure != 0));
            uint8_t bridge = (kind == KIND_OPEN) & is_bridge(canvas.unsure_code + i, canvas.stride);
            canvas.unsure[i] = unsure;
            clue_cells[lane] = cells;
            canvas.tight_code[i] = (cells == 2) | (8 & -(cells == 3)) | (64 & -(cells == 4));
            canvas.wanted[i] = outside | (inside & enclosed);
            canvas.land[i] = outside | inside | bridge;
            canvas.deep[i] = inside & !enclosed;
            inside &= (uint8_t)lane < lanes;
            on_edges[lane] += inside & (unsure == 5) & (on_edges[lane] != 255);
            in_corners[lane] += inside & (unsure == 3) & (in_corners[lane] != 255);
        }
        /* Among the bytes above, a store of words would halve clang's vectors. */
        EACH_OF_CHUNK canvas.clue_cells[i] = clue_cells[lane];
    }
    int edge_total = 0, corner_total = 0;
    for (int i = 0; i < CHUNK; i++) {
        edge_total += on_edges[i];
        corner_total += in_corners[i];
    }
    *edges = edge_total;
    *corners = corner_total;
}

/* A bit for each of sixteen bytes that is not 0. None is above 127. */
static inline unsigned nonzero_bytes(const uint8_t *bytes) {
#if defined(__SSE2__)
    return _mm_movemask_epi8(
        _mm_cmpgt_epi8(_mm_loadu_si128((const __m128i *)bytes), _mm_setzero_si128()));
#else
    uint8_t flags[16];
    for (int i = 0; i < 16; i++) flags[i] = bytes[i] != 0;
    return pack_flags(flags) | pack_flags(flags + 8) << 8;
#endif
}

/* Likewise for 64 bytes, of which only the first `count` are heeded. */
static inline uint64_t nonzero_among_64(const uint8_t *bytes, ptrdiff_t count) {
    uint64_t flags = 0;
    for (int part = 0; part < 4; part++) {
        flags |= (uint64_t)nonzero_bytes(bytes + 16 * part) << 16 * part;
    }
    return count < 64 ? flags & (((uint64_t)1 << count) - 1) : flags;
}

#endif
