/* A game's flood: a breadth-first search whose queue holds spans of a row, one bit a cell. On a
 * narrow board a span is several whole rows.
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

typedef struct {
    Vector cells[SPAN_VECTORS], numbers[SPAN_VECTORS];
    uint32_t own;            /* the bits that stand for its cells */
    uint32_t covered, zeros; /* The zeros are covered too. */
} Span;

DEMINER_INLINE Span read_span(const Field *field, int32_t first, int32_t length) {
    const ptrdiff_t room = field->height * field->width - first;
    Span span = {.own = length < SPAN ? (1u << length) - 1 : ~0u};
    DEMINER_UNROLL for (int k = 0; k < SPAN_VECTORS; k++) {
        const int at = k * VECTOR_BYTES;
        if (k && !(span.own >> at)) break;
        span.cells[k] = load_within(field->cells + first + at, room - at);
        span.numbers[k] = load_within(field->numbers + first + at, room - at);
        span.covered |= gather_bits(bytes_equal(span.cells[k], CELL_HIDDEN), 7) << at;
        span.zeros |= gather_bits(zero_bytes(span.numbers[k]), 7) << at;
    }
    span.covered &= span.own;
    span.zeros &= span.covered;
    return span;
}

/* Opens the covered cells among those that were reached, and returns how many they are. */
DEMINER_INLINE int open_span(const Field *field, int32_t first, const Span *span,
                             uint32_t reached) {
    const ptrdiff_t room = field->height * field->width - first;
    const uint32_t opens = span->covered & reached;
    if (!opens) return 0; /* A store overlaps the next span, and would stall its load. */
    DEMINER_UNROLL for (int k = 0; k < SPAN_VECTORS; k++) {
        const int at = k * VECTOR_BYTES;
        if (k && !(span->own >> at)) break;
        store_within(field->cells + first + at, room - at,
                     choose(spread_bits(opens >> at), span->numbers[k], span->cells[k]));
    }
    return count_bits(opens);
}

/* A span is in the queue exactly while it has touched cells, so it never enters twice. */
DEMINER_INLINE void touch_span(Queue *queue, uint32_t *touched, int32_t span, uint32_t cells) {
    if (!touched[span]) queue_push(queue, span);
    touched[span] |= cells;
}

DEMINER_INLINE int flood_spans(Field field, int row, int col, int shift) {
    const int pitch = 1 << shift, spans = field.height << shift;
    uint32_t *touched = (uint32_t *)field.slots;
    Queue queue = queue_over(field.slots + spans, spans);
    int opened = 0;
    touch_span(&queue, touched, row * pitch + col / SPAN, 1u << col % SPAN);
    while (queue.count) {
        const int32_t span = queue_pop(&queue), first = (span & (pitch - 1)) * SPAN;
        const int32_t cell = (span >> shift) * field.width + first, rest = field.width - first;
        const Span seen = read_span(&field, cell, rest);
        const uint32_t runs = (uint32_t)whole_runs(touched[span] & seen.zeros, seen.zeros, SPAN);
        opened += open_span(&field, cell, &seen, touched[span] | runs << 1 | runs | runs >> 1);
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

/* For a board so narrow that a span holds two rows or more. Its cells lie in the middle of a word,
   so that the rows above and below it have bits too. */
DEMINER_INLINE int flood_narrow(Field field, int row, int col) {
    const int width = field.width, rows = SPAN / width, length = rows * width;
    const int size = field.height * width;
    uint64_t sides = 0; /* the first cell of each row */
    for (int at = width; at <= length + width; at += width) sides |= UINT64_C(1) << at;
    uint32_t *touched = (uint32_t *)field.slots;
    Queue queue = queue_over(field.slots + field.height, field.height);
    int opened = 0;
    touch_span(&queue, touched, row / rows, 1u << (row % rows * width + col));
    while (queue.count) {
        const int32_t span = queue_pop(&queue), cell = span * length;
        const Span seen = read_span(&field, cell, size - cell < length ? size - cell : length);
        const uint64_t zeros = (uint64_t)seen.zeros << width;
        uint64_t reached = (uint64_t)touched[span] << width, spread = 0;
        touched[span] = 0;
        while (spread != (reached & zeros)) {
            spread = reached & zeros;
            const uint64_t wide = spread | (spread << 1 & ~sides) | (spread & ~sides) >> 1;
            reached |= wide | wide << width | wide >> width;
        }
        opened += open_span(&field, cell, &seen, (uint32_t)(reached >> width));
        const uint32_t above = (uint32_t)reached & ((1u << width) - 1);
        const uint32_t below = (uint32_t)(reached >> (length + width));
        if (above && span) touch_span(&queue, touched, span - 1, above << (length - width));
        if (below && cell + length < size) touch_span(&queue, touched, span + 1, below);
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
    if (field.width <= SPAN / 2) return flood_narrow(field, row, col);
    /* Expert has one span a row, and gets a loop with no steps to the side. */
    if (field.width <= SPAN) return flood_spans(field, row, col, 0);
    return flood_spans(field, row, col, span_shift(field.width));
}

#endif
