/* Fills the input planes. */
#ifndef DEMINER_FILL_PLANES_H
#define DEMINER_FILL_PLANES_H

#include "base/adjacency.h"
#include "base/flags.h"
#include "guessing/input_planes.h"

DEMINER_INLINE uint16_t lesser(uint16_t a, uint16_t b) { return a < b ? a : b; }
DEMINER_INLINE uint16_t greater(uint16_t a, uint16_t b) { return a > b ? a : b; }
DEMINER_INLINE uint8_t at_most(uint8_t a, uint8_t b) { return a < b ? a : b; }
DEMINER_INLINE uint16_t mask_of(int condition) { return condition ? 0xffff : 0; }

#define EACH_OF_CHUNK \
    DEMINER_KEEP_LOOP DEMINER_NO_OVERLAP for (ptrdiff_t lane = 0, i = at; lane < CHUNK; lane++, i++)

/* Fill `kind`, `risk` and `wall` as if every undecided cell lay in the interior. */
static void fill_as_interior(const InputPlanes *given, const uint8_t *state,
                                    uint8_t interior_kind, uint16_t chance) {
    const InputPlanes planes = *given; /* A byte store could alias the struct. */
    ptrdiff_t from = planes.first - 2 * planes.stride - 2, to = planes.last + 2 * planes.stride + 2;
    uint16_t risk = interior_kind == KIND_INTERIOR ? chance : 0;
    memcpy(planes.kind + from, state + from, to - from);
    memset(planes.kind + to, KIND_BORDER, CHUNK);
    for (ptrdiff_t at = from; at < to; at += CHUNK) EACH_OF_CHUNK {
            uint8_t kind = planes.kind[i];
            uint16_t undecided = -(int8_t)(kind == KIND_INTERIOR);
            uint16_t solid = -(int8_t)((kind == KIND_MINE) | (kind == KIND_BORDER));
            planes.kind[i] = kind == KIND_INTERIOR ? interior_kind : kind;
            planes.risk[i] = undecided & risk;
            planes.wall[i] = (undecided & chance) | solid;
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

/* Fill the planes that follow from `kind`, and select the value network's cells. Count the
 * interior's edge and corner cells: those with five, and three, uncertain neighbours, all
 * interior. */
static void derive_planes(const InputPlanes *given, int *edges, int *corners) {
    const InputPlanes planes = *given;
    ptrdiff_t margin = planes.stride + 1;
    uint8_t on_edges[CHUNK] = {0}, in_corners[CHUNK] = {0}, clue_cells[CHUNK];
    for (ptrdiff_t at = planes.first - 2 * margin; at < planes.last + 2 * margin; at += CHUNK)
        EACH_OF_CHUNK {
            uint8_t kind = planes.kind[i];
            planes.uncertain_code[i] = kind == KIND_FRONTIER ? 16 : kind == KIND_INTERIOR;
            planes.clear_code[i] = kind == KIND_OPEN ? 16 : kind == KIND_SAFE;
        }
    for (ptrdiff_t at = planes.first - margin; at < planes.last + margin; at += CHUNK) {
        /* The last chunk runs on into cells whose neighbours were not filled in. */
        ptrdiff_t left = planes.last + margin - at;
        uint8_t lanes = (uint8_t)(left < CHUNK ? left : CHUNK);
        EACH_OF_CHUNK {
            uint8_t kind = planes.kind[i];
            uint8_t around = ring_sum(planes.uncertain_code + i, planes.stride);
            uint8_t uncertain = (around & 15) + (around >> 4), inside = kind == KIND_INTERIOR;
            uint8_t cells = uncertain & -(kind == KIND_OPEN);
            uint8_t enclosed = uncertain < (uint8_t)(5 + (around > 15));
            uint8_t outside = (kind == KIND_FRONTIER) | ((kind == KIND_SAFE) & (around != 0));
            uint8_t bridge =
                (kind == KIND_OPEN) & is_bridge(planes.uncertain_code + i, planes.stride);
            planes.around[i] = around;
            clue_cells[lane] = cells;
            planes.tight_code[i] = (cells == 2) | (8 & -(cells == 3)) | (64 & -(cells == 4));
            planes.selected[i] = outside | (inside & enclosed);
            planes.in_region[i] = outside | inside | bridge;
            planes.deep[i] = inside & !enclosed;
            inside &= (uint8_t)lane < lanes;
            on_edges[lane] += inside & (around == 5) & (on_edges[lane] != 255);
            in_corners[lane] += inside & (around == 3) & (in_corners[lane] != 255);
        }
        /* Among the bytes above, a store of words would halve clang's vectors. */
        EACH_OF_CHUNK planes.clue_cells[i] = clue_cells[lane];
    }
    int edge_total = 0, corner_total = 0;
    for (int i = 0; i < CHUNK; i++) {
        edge_total += on_edges[i];
        corner_total += in_corners[i];
    }
    *edges = edge_total;
    *corners = corner_total;
}

/* Lists the selected cells, 64 at a time while there is room. Returns whether that is all. */
static int list_selected(const InputPlanes *planes, int32_t *cells, int room, int *listed) {
    ptrdiff_t first = planes->first;
    int count = 0;
    for (; first < planes->last && count <= room - 64; first += 64) {
        const uint64_t bits = flags_among_64(planes->selected + first, planes->last - first);
        count += list_bits(bits, (int32_t)first, cells + count);
    }
    *listed = count;
    return first >= planes->last;
}

/* Lists the first cell of each run of `in_region`, and the one past its last. Returns the runs. */
static int list_runs(const InputPlanes *planes, int32_t *bounds) {
    uint64_t carry = 0;
    int count = 0;
    for (ptrdiff_t first = planes->first; first <= planes->last; first += 64) {
        const uint64_t bits = flags_among_64(planes->in_region + first, planes->last - first);
        count += list_bits(bits ^ (bits << 1 | carry), (int32_t)first, bounds + count);
        carry = bits >> 63;
    }
    return count / 2;
}

#endif
