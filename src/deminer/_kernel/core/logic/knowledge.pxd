# What a player knows. The header says what each member holds.

from libc.stdint cimport int32_t, int8_t, uint8_t

from deminer._kernel.core.base.workspace cimport Workspace


cdef extern from "logic/knowledge.h" nogil:
    enum:
        UNDECIDED "STATE_UNDECIDED"
        SAFE "STATE_SAFE"
        MINE "STATE_MINE"
        OPEN "STATE_OPEN"
        BORDER "STATE_BORDER"
        HIDDEN "CELL_HIDDEN"
        FLAG "CELL_FLAG"
        EXPLODED "CELL_EXPLODED"
        BLANK "CELL_BLANK"

    ctypedef struct Tiling:
        int down, across

    ctypedef struct Knowledge:
        int height, width, stride, size
        int offsets[8]
        int undecided, mines_left, opened, conflict
        uint8_t* state
        uint8_t* around
        int8_t* need
        uint8_t* live
        uint8_t* listed
        int32_t* changed
        int32_t* unpaired
        int32_t* safe
        int changed_count, unpaired_count, safe_count
        int32_t* marks
        Tiling* tiling

    size_t plan_tiling(Tiling* tiling, int height, int width) noexcept
    void place_tiles(Tiling* tiling, void* memory) noexcept
    void begin_sweep(Tiling* tiling) noexcept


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
