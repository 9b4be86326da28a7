# A game as plain C: no Python object, no GIL, and nothing allocated after the start.
#
#     field_over(&field, height, width, cells, numbers, slots)   # once
#     field_reset(&field, mask, mines)                           # for each game
#     opened = field_reveal(&field, row, col)                    # while field.state <= PLAYING
#
# The caller owns all the memory, checks that a cell is on the board, and makes no move after the
# end. Grids are C-contiguous with no border, so `cells` can be handed out as it is.

from libc.stdint cimport int32_t, int8_t, uint8_t
from libc.string cimport memset

from deminer._kernel.core.simd.dispatch cimport simd


cdef enum:  # What a cell holds besides 0 to 8.
    HIDDEN = -1
    FLAG = -2
    EXPLODED = -3


cdef enum:  # In the order of deminer.State.
    READY
    PLAYING
    WON
    LOST


cdef extern from "boards/field.h" nogil:
    enum: MINE_NUMBER

    ctypedef struct Field:
        int32_t height, width
        int8_t* cells
        const uint8_t* mask
        uint8_t* numbers
        int32_t* slots
        int32_t safe_left, flags
        int state

    int32_t field_spans(int32_t height, int32_t width) noexcept
    int32_t field_slots(int32_t height, int32_t width) noexcept


cdef inline void field_over(
    Field* field, int32_t height, int32_t width, int8_t* cells, uint8_t* numbers, int32_t* slots
) noexcept nogil:
    """Set a field up on `height * width` cells and numbers, and `field_slots` slots."""
    memset(field, 0, sizeof(Field))
    field.height = height
    field.width = width
    field.cells = cells
    field.numbers = numbers
    field.slots = slots
    memset(slots, 0, field_spans(height, width) * sizeof(int32_t))


cdef inline void field_lay(Field* field, const uint8_t* mask, int32_t mines) noexcept nogil:
    """Put mines under cells that are all covered, and maybe flagged. The mask is not copied."""
    field.mask = mask
    field.safe_left = field.height * field.width - mines
    simd.count_neighbours(mask, field.numbers, field.height, field.width)


cdef inline void field_cover(Field* field) noexcept nogil:
    """Go back to before the first move."""
    memset(field.cells, HIDDEN, field.height * field.width)
    field.mask = NULL
    field.flags = 0
    field.state = READY


cdef inline void field_reset(Field* field, const uint8_t* mask, int32_t mines) noexcept nogil:
    field_cover(field)
    field_lay(field, mask, mines)


cdef inline int32_t field_reveal(Field* field, int32_t row, int32_t col) noexcept nogil:
    """Open a cell unless it is open or flagged. Returns how many cells opened, a mine included."""
    cdef int32_t cell = row * field.width + col, opened = 1
    if field.cells[cell] != HIDDEN:
        return 0
    if field.mask[cell]:
        field.cells[cell] = EXPLODED
        field.state = LOST
        return 1
    if field.numbers[cell]:
        field.cells[cell] = field.numbers[cell]
    else:
        opened = simd.flood_field(field, row, col)
    field.safe_left -= opened
    if field.state != LOST:  # A chord goes on after a mine.
        field.state = PLAYING if field.safe_left else WON
    return opened


cdef inline void field_flag(Field* field, int32_t row, int32_t col) noexcept nogil:
    """Put a flag on a covered cell, or take it off."""
    cdef int8_t* cell = field.cells + row * field.width + col
    if cell[0] == HIDDEN:
        cell[0] = FLAG
        field.flags += 1
    elif cell[0] == FLAG:
        cell[0] = HIDDEN
        field.flags -= 1


cdef inline int32_t field_chord(Field* field, int32_t row, int32_t col) noexcept nogil:
    """Reveal the neighbours of a number that has as many flags around it."""
    cdef int32_t top = max(row - 1, 0), bottom = min(row + 2, field.height)
    cdef int32_t left = max(col - 1, 0), right = min(col + 2, field.width)
    cdef int32_t near_row, near_col, flags = 0, opened = 0
    for near_row in range(top, bottom):
        for near_col in range(left, right):
            flags += field.cells[near_row * field.width + near_col] == FLAG
    if flags == field.cells[row * field.width + col]:
        for near_row in range(top, bottom):
            for near_col in range(left, right):
                opened += field_reveal(field, near_row, near_col)
    return opened
