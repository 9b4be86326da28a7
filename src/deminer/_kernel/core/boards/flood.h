/* A game's flood: a breadth-first search whose queue holds spans of a row, one bit a cell.
 *
 * It reads only the spans that it reaches, so a small opening is as quick on any size of board.
 */
#ifndef DEMINER_FLOOD_H
#define DEMINER_FLOOD_H

#include "base/queue.h"
#include "boards/field.h"
#include "boards/runs.h"
#include "logic/knowledge.h"
#include "simd/vector.h"

enum { SPAN_VECTORS = SPAN / VECTOR_BYTES };

/* Opens the touched cells of a span, and the runs of covered 0s through them, with the cell at each
   end. Returns those runs. */
DEMINER_INLINE uint32_t open_span(int8_t *cells, const uint8_t *numbers, ptrdiff_t room,
                                  uint32_t in_row, uint32_t touched, int *opened) {
    Vector before[SPAN_VECTORS] = {0}, after[SPAN_VECTORS] = {0};
    uint32_t covered = 0, zeros = 0;
    DEMINER_UNROLL for (int k = 0; k < SPAN_VECTORS; k++) {
        const int at = k * VECTOR_BYTES;
        if (k && !(in_row >> at)) break;
        before[k] = load_within(cells + at, room - at);
        after[k] = load_within(numbers + at, room - at);
        covered |= gather_bits(bytes_equal(before[k], CELL_HIDDEN), 7) << at;
        zeros |= gather_bits(zero_bytes(after[k]), 7) << at;
    }
    covered &= in_row;
    const uint32_t runs = (uint32_t)whole_runs(touched & covered & zeros, covered & zeros, SPAN);
    const uint32_t opens = covered & (touched | runs << 1 | runs | runs >> 1);
    DEMINER_UNROLL for (int k = 0; k < SPAN_VECTORS; k++) {
        const int at = k * VECTOR_BYTES;
        if (k && !(in_row >> at)) break;
        store_within(cells + at, room - at, choose(spread_bits(opens >> at), after[k], before[k]));
    }
    *opened += count_bits(opens);
    return runs;
}

/* A span is in the queue exactly while it has touched cells, so it never enters twice. */
DEMINER_INLINE void touch_span(Queue *queue, uint32_t *touched, int32_t span, uint32_t cells) {
    if (!touched[span]) queue_push(queue, span);
    touched[span] |= cells;
}

DEMINER_INLINE int flood_spans(Field field, int row, int col, int shift) {
    const int pitch = 1 << shift, spans = field.height << shift, size = field.height * field.width;
    uint32_t *touched = (uint32_t *)field.slots;
    Queue queue = queue_over(field.slots + spans, spans);
    int opened = 0;
    touch_span(&queue, touched, row * pitch + col / SPAN, 1u << col % SPAN);
    while (queue.count) {
        const int32_t span = queue_pop(&queue), first = (span & (pitch - 1)) * SPAN;
        const int32_t cell = (span >> shift) * field.width + first, rest = field.width - first;
        const uint32_t in_row = rest < SPAN ? (1u << rest) - 1 : ~0u;
        const uint32_t runs = open_span(field.cells + cell, field.numbers + cell, size - cell,
                                        in_row, touched[span], &opened);
        touched[span] = 0;
        if (!runs) continue;
        const int goes_left = first && runs & 1;
        const int goes_right = shift && rest > SPAN && runs >> (SPAN - 1);
        DEMINER_UNROLL for (int down = -1; down <= 1; down++) {
            const int32_t level = span + down * pitch;
            if (level < 0 || level >= spans) continue;
            if (down) touch_span(&queue, touched, level, runs << 1 | runs | runs >> 1);
            if (goes_left) touch_span(&queue, touched, level - 1, 1u << (SPAN - 1));
            if (goes_right) touch_span(&queue, touched, level + 1, 1);
        }
    }
    return opened;
}

/* Opens the opening of a covered 0, and returns how many cells that was. */
static int flood_field(const Field *given, int row, int col) {
    Field field = *given;
    if (field.width == 1) { /* One column lies in memory as one row does, which fills its spans. */
        field.width = field.height, field.height = 1;
        col = row, row = 0;
    }
    /* The standard levels have one span a row, and get a loop with no steps to the side. */
    if (field.width <= SPAN) return flood_spans(field, row, col, 0);
    return flood_spans(field, row, col, span_shift(field.width));
}

#endif
