# What a player knows: the position, and all that has been proved from it. The board is the
# referee's, and nothing that takes a Knowledge can reach it.
#
# A cell is an index into a grid with a border two cells deep, so no loop checks bounds. The
# byte planes lie in one block: a copy is one memcpy. `sweep.h` relies on their order, and on the
# numbers of the states.

from libc.stdint cimport int32_t, int8_t, uint8_t

from deminer._kernel.core.base.workspace cimport Workspace


cdef enum:  # the states of a cell
    UNDECIDED
    SAFE  # proved, and still covered
    MINE
    OPEN
    BORDER


cdef enum:  # the values of a position's cells, beside 0 to 8
    HIDDEN = -1
    FLAG = -2
    EXPLODED = -3
    BLANK = 9  # open, with a number that is to be ignored


cdef struct Knowledge:
    int height, width, stride, size  # `stride` and `size` count the border
    int offsets[8]  # from a cell to its neighbour in each direction
    int undecided  # cells
    int mines_left  # among the undecided cells
    int opened  # cells
    int conflict  # a clue that cannot be met, or 0

    uint8_t* state  # UNDECIDED, SAFE, ...
    uint8_t* around  # the ring of undecided neighbours
    int8_t* need  # the cell's number, or 0 if it shows none, less the known mines beside it
    uint8_t* live  # 1 on a clue with undecided neighbours, unless it is waiting in `changed`
    uint8_t* listed  # 1 on a clue that is in `unpaired`

    int32_t* changed  # clues that the one-clue rule has yet to see
    int32_t* unpaired  # clues that the two-clue rule has yet to see
    int32_t* safe  # cells that became SAFE; the caller empties it
    int changed_count, unpaired_count, safe_count
    int32_t* marks  # scratch, which is 0 on every cell between calls


cdef inline int cell_at(const Knowledge* known, int row, int col) noexcept nogil:
    return (row + 2) * known.stride + col + 2


cdef inline int row_of(const Knowledge* known, int cell) noexcept nogil:
    return (cell - 2) // known.stride - 2


cdef inline int col_of(const Knowledge* known, int cell) noexcept nogil:
    return (cell - 2) % known.stride


cdef inline int from_rows(const Knowledge* known, int index) noexcept nogil:
    """The cell whose index is `row * width + col`."""
    return cell_at(known, index // known.width, index % known.width)


cdef inline int in_rows(const Knowledge* known, int cell) noexcept nogil:
    return row_of(known, cell) * known.width + col_of(known, cell)


cdef inline bint is_cleared(const Knowledge* known) noexcept nogil:
    """Whether only mines are left undecided."""
    return known.undecided == known.mines_left


cdef inline int number_on(const Knowledge* known, int cell) noexcept nogil:
    """What an open cell shows."""
    cdef int number = known.need[cell], direction
    for direction in range(8):
        number += known.state[cell + known.offsets[direction]] == MINE
    return number


cdef inline void _withdraw(Knowledge* known, int cell, int mines) noexcept nogil:
    """Take a newly decided cell, with 0 or 1 mines, from its neighbours, and queue its clues."""
    # Locals, since a byte store could alias the struct and make the compiler reload it.
    cdef uint8_t* around = known.around
    cdef uint8_t* live = known.live
    cdef int8_t* need = known.need
    cdef int32_t* changed = known.changed
    cdef int count = known.changed_count, stride = known.stride, direction, place, other
    for direction in range(8):
        place = direction + (direction >= 4)
        other = cell + (place // 3 - 1) * stride + place % 3 - 1
        around[other] &= ~(128 >> direction)
        need[other] -= mines
        changed[count] = other
        count += live[other]
        live[other] = 0
    known.changed_count = count
    known.undecided -= 1
    known.mines_left -= mines


cdef inline void show_safe_number(Knowledge* known, int cell, int number) noexcept nogil:
    """Learn, or suppose, that a SAFE cell shows this number."""
    known.state[cell] = OPEN
    known.need[cell] += number
    known.changed[known.changed_count] = cell
    known.changed_count += (known.need[cell] | known.around[cell]) != 0
    known.opened += 1


cdef inline void show_number(Knowledge* known, int cell, int number) noexcept nogil:
    """Likewise for a cell that may be UNDECIDED."""
    if known.state[cell] == UNDECIDED:
        _withdraw(known, cell, 0)
    show_safe_number(known, cell, number)


cdef inline void prove_safe(Knowledge* known, int cell) noexcept nogil:
    known.state[cell] = SAFE
    known.safe[known.safe_count] = cell
    known.safe_count += 1
    _withdraw(known, cell, 0)


cdef inline void prove_mine(Knowledge* known, int cell) noexcept nogil:
    known.state[cell] = MINE
    _withdraw(known, cell, 1)


cdef int allocate(Knowledge* known, int height, int width) except -1 nogil
cdef void deallocate(Knowledge* known) noexcept nogil

# Start from `cells`, a position in rows, or from an untouched one if it is NULL. An exploded
# cell is a known mine, and so is a flag if flags are trusted.
cdef void load(
    Knowledge* known, const int8_t* cells, int mines, bint trust_flags
) noexcept nogil

# The two must be of one shape.
cdef void copy(Knowledge* target, const Knowledge* source) noexcept nogil

# A copy on the workspace's stack, to suppose things in. It borrows the source's lists, which must
# hold no clues.
cdef int branch(Knowledge* target, const Knowledge* source, Workspace* work) except -1 nogil
