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

from deminer._kernel.core.base.queue cimport Queue, queue_over, queue_pop, queue_push
from deminer._kernel.core.boards.neighbours cimport count_all


cdef enum:  # What a cell holds besides 0 to 8.
    HIDDEN = -1
    FLAG = -2
    EXPLODED = -3
    QUEUED = -5  # a 0 that waits in the queue; none is left when a move returns


cdef enum:  # In the order of deminer.State.
    READY
    PLAYING
    WON
    LOST


ctypedef struct Field:
    int32_t height
    int32_t width
    int8_t* cells  # what the player sees
    const uint8_t* mask  # 1 on each mine; NULL until they are laid
    uint8_t* numbers  # the mask's neighbour counts
    Queue queue
    int32_t safe_left  # safe cells still covered
    int32_t flags
    int state


cdef inline int32_t field_slots(int32_t height, int32_t width) noexcept nogil:
    """The length of a field's queue. It holds runs of a row, and no two of them are adjacent."""
    return height * ((width + 1) // 2)


cdef inline void field_over(
    Field* field, int32_t height, int32_t width, int8_t* cells, uint8_t* numbers, int32_t* slots
) noexcept nogil:
    """Set a field up on `height * width` cells and numbers, and `field_slots` slots."""
    memset(field, 0, sizeof(Field))
    field.height = height
    field.width = width
    field.cells = cells
    field.numbers = numbers
    field.queue = queue_over(slots, field_slots(height, width))


cdef inline void field_lay(Field* field, const uint8_t* mask, int32_t mines) noexcept nogil:
    """Put mines under cells that are all covered, and maybe flagged. The mask is not copied."""
    field.mask = mask
    field.safe_left = field.height * field.width - mines
    count_all(mask, field.numbers, field.height, field.width)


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
        opened = field_flood(field[0], row, col)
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


# The field comes by value: a byte stored through `cells` could otherwise be any of its members,
# and the compiler would load them all again.
cdef inline int32_t field_flood(Field field, int32_t row, int32_t col) noexcept nogil:
    """Open an opening, breadth first, a run of 0s at a time. Returns how many cells opened."""
    cdef int32_t width = field.width, opened = 0, first, end, line, left, right, near, cell
    _enter_run(&field, row * width, row * width + col)
    while field.queue.count:
        first = end = queue_pop(&field.queue)
        row = first // width
        line = row * width
        while end < line + width and field.cells[end] == QUEUED:
            field.cells[end] = 0
            end += 1
        opened += end - first
        left, right = max(first - line - 1, 0), min(end - line + 1, width)
        for near in range(max(row - 1, 0), min(row + 2, field.height)):
            line = near * width
            cell = line + left
            while cell < line + right:
                if field.cells[cell] == HIDDEN:
                    if not field.numbers[cell]:
                        cell = _enter_run(&field, line, cell)
                        continue
                    field.cells[cell] = field.numbers[cell]
                    opened += 1
                # In the run's own row, only the two ends are left to look at.
                cell = end if near == row and cell < end else cell + 1
    return opened


cdef inline int32_t _enter_run(Field* field, int32_t line, int32_t cell) noexcept nogil:
    """Queue the run of hidden 0s through a cell of the row at `line`. Returns where it ends."""
    while cell > line and field.cells[cell - 1] == HIDDEN and not field.numbers[cell - 1]:
        cell -= 1
    queue_push(&field.queue, cell)
    while cell < line + field.width and field.cells[cell] == HIDDEN and not field.numbers[cell]:
        field.cells[cell] = QUEUED
        cell += 1
    return cell
