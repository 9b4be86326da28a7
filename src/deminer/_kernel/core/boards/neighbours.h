/* Counts the mines around each cell.
 *
 * The grid is taken as one long row, so that narrow boards fill the vectors too. Each column of
 * three cells is summed once, and shifted in registers to serve the cells beside it. No sum passes
 * 9, so the bytes can be added as whole lanes.
 */
#ifndef DEMINER_NEIGHBOURS_H
#define DEMINER_NEIGHBOURS_H

#include "boards/field.h"
#include "simd/vector.h"

/* The columns through one vector of cells. */
typedef struct {
    Vector mines;
    Vector sums;   /* of each cell and those above and below it */
    Vector joined; /* a mask of the cells that do not begin a row */
} Columns;

/* A pass over a mask, one vector at a time. */
typedef struct {
    const uint8_t *mask;
    ptrdiff_t width;
    ptrdiff_t last;      /* where the mask's last whole vector begins */
    const Vector *ends;  /* 0, the mask's first vector, its last, and 0 */
    const Vector *joins; /* `joined` of a vector in mid row, and of one that begins a row */
    ptrdiff_t to_row;    /* cells from the start of `here` to the next start of a row */
    ptrdiff_t drift;     /* by how much that falls at each step */
    Vector before, seen; /* the sums before `here`; the OR of the bytes so far */
    Columns here;
} Pass;

/* Cells off the mask read as 0. */
DEMINER_INLINE Vector load_mines(const Pass *pass, ptrdiff_t at, int is_inside) {
    const ptrdiff_t past = at - pass->last;
    if (is_inside || (at >= 0 && past < 0)) return load_vector(pass->mask + at);
    const uint8_t *first = (const uint8_t *)(pass->ends + 1), *last = first + VECTOR_BYTES;
    if (at < 0) return load_vector(first + (at > -VECTOR_BYTES ? at : -VECTOR_BYTES));
    return load_vector(last + (past < VECTOR_BYTES ? past : VECTOR_BYTES));
}

DEMINER_INLINE Columns load_columns(const Pass *pass, ptrdiff_t at, int is_inside) {
    const Vector mines = load_mines(pass, at, is_inside);
    const Vector above = load_mines(pass, at - pass->width, is_inside);
    const Vector below = load_mines(pass, at + pass->width, is_inside);
    const ptrdiff_t in_joins = pass->to_row < VECTOR_BYTES ? VECTOR_BYTES - pass->to_row : 0;
    const Vector joined = load_vector((const uint8_t *)pass->joins + in_joins);
    return (Columns){mines, above + mines + below, joined};
}

/* Returns the counts of the vector at `at`, and moves on to the next. */
DEMINER_INLINE Vector count_vector(Pass *pass, ptrdiff_t at, int is_inside, int marks_mines) {
    pass->to_row -= pass->drift;
    pass->to_row += pass->to_row < 0 ? pass->width : 0;
    const Columns here = pass->here, after = load_columns(pass, at + VECTOR_BYTES, is_inside);
    const Vector left = previous_bytes(here.sums, pass->before) & here.joined;
    const Vector right = next_bytes(here.sums & here.joined, after.sums & after.joined);
    const Vector counts = left + here.sums - here.mines + right;
    pass->seen |= here.mines, pass->before = here.sums, pass->here = after;
    return marks_mines ? choose(zero_bytes(here.mines), counts, repeat_byte(MINE_NUMBER)) : counts;
}

DEMINER_INLINE int count_grid(const uint8_t *mask, uint8_t *out, ptrdiff_t size, ptrdiff_t width,
                              int marks_mines) {
    const ptrdiff_t last = size > VECTOR_BYTES ? size - VECTOR_BYTES : 0;
    uint32_t row_starts = 0;
    for (ptrdiff_t cell = 0; cell < VECTOR_BYTES; cell += width) row_starts |= 1u << cell;
    const Vector none = {0}, joins[2] = {~none, spread_bits(~row_starts)};
    const Vector ends[4] = {none, load_within(mask, size), load_within(mask + last, size), none};
    Pass pass = {mask, width, last, ends, joins, .drift = VECTOR_BYTES % (uint32_t)width};
    pass.here = load_columns(&pass, 0, 0);

    ptrdiff_t at = 0;
    for (; at + VECTOR_BYTES < width; at += VECTOR_BYTES) {
        store_vector(out + at, count_vector(&pass, at, 0, marks_mines));
    }
    for (; at + VECTOR_BYTES + width <= last; at += VECTOR_BYTES) {
        store_vector(out + at, count_vector(&pass, at, 1, marks_mines));
    }
    for (; at < size; at += VECTOR_BYTES) {
        store_within(out + at, size - at, count_vector(&pass, at, 0, marks_mines));
    }
    return is_zero(pass.seen & repeat_byte(0xfe));
}

DEMINER_INLINE int column_sum(const uint8_t *cell, ptrdiff_t width) {
    return cell[-width] + cell[0] + cell[width];
}

/* Plain C's way with a large grid: a loop over bytes, which a compiler gives wider vectors than
   ours. It counts all the rows but the first and the last, and then mends the ends of each. */
static inline int count_inner_rows(const uint8_t *mask, uint8_t *DEMINER_RESTRICT out,
                                   ptrdiff_t size, ptrdiff_t width) {
    uint8_t seen = 0;
    for (ptrdiff_t k = width + 1; k < size - width - 1; k++) {
        const int beside = column_sum(mask + k - 1, width) + column_sum(mask + k + 1, width);
        out[k] = (uint8_t)(beside + mask[k - width] + mask[k + width]);
        seen |= mask[k];
    }
    for (ptrdiff_t k = width, end = 2 * width - 1; k < size - width; k += width, end += width) {
        out[k] = (uint8_t)(column_sum(mask + k + 1, width) + mask[k - width] + mask[k + width]);
        out[end] =
            (uint8_t)(column_sum(mask + end - 1, width) + mask[end - width] + mask[end + width]);
    }
    return seen <= 1;
}

/* The mask and the counts are apart. Returns 0 if the mask holds a byte above 1. */
static int count_neighbours(const uint8_t *mask, uint8_t *out, ptrdiff_t height, ptrdiff_t width) {
    const ptrdiff_t size = height * width, last_two = size - 2 * width;
    if (VECTOR_BYTES > 8 || height < 16 || width < 64) return count_grid(mask, out, size, width, 0);
    return count_neighbours(mask, out, 2, width) &&
           count_neighbours(mask + last_two, out + last_two, 2, width) &&
           count_inner_rows(mask, out, size, width);
}

/* The same, with MINE_NUMBER on each mine. */
static void number_cells(const uint8_t *mask, uint8_t *out, ptrdiff_t height, ptrdiff_t width) {
    count_grid(mask, out, height * width, width, 1);
}

#endif
