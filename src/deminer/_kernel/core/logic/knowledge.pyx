"""Sets up and copies what a player knows."""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from deminer._kernel.core.base.adjacency cimport flagged_ring, ring_sum
from deminer._kernel.core.base.workspace cimport out_of_memory, take


cdef enum:
    PLANES = 5
    LISTS = 4


cdef int allocate(Knowledge* known, int height, int width) except -1 nogil:
    cdef int stride = width + 2, direction, place
    cdef int size = ((height + 4) * stride + 16 + 31) & ~31  # Planes are read by the vector.
    known.state = <uint8_t*>calloc(size, PLANES + LISTS * sizeof(int32_t))
    if known.state == NULL:
        out_of_memory()
    known.height, known.width, known.stride, known.size = height, width, stride, size
    for direction in range(8):
        place = direction + (direction >= 4)
        known.offsets[direction] = (place // 3 - 1) * stride + place % 3 - 1
    _place_planes(known)
    known.changed = <int32_t*>(known.listed + size)
    known.unpaired = known.changed + size
    known.safe = known.unpaired + size
    known.marks = known.safe + size
    return 0


cdef void deallocate(Knowledge* known) noexcept nogil:
    free(known.state)
    known.state = NULL


cdef void load(
    Knowledge* known, const int8_t* cells, int mines, bint trust_flags
) noexcept nogil:
    # Two planes that must end up 0 are borrowed, so that every loop here is vectorised.
    cdef uint8_t* is_undecided = known.live
    cdef uint8_t* is_mine = known.listed
    cdef uint8_t* state = known.state
    cdef uint8_t* around = known.around
    cdef int8_t* need = known.need
    cdef Py_ssize_t width = known.width, stride = known.stride, size = known.size, cell
    cdef int row, col, undecided = 0, known_mines = 0, opened = 0, clues = 0
    cdef int8_t value, last_covered = HIDDEN if trust_flags else FLAG

    memset(state, BORDER, size)
    memset(around, 0, (PLANES - 1) * <size_t>size)
    for row in range(known.height):
        if cells == NULL:
            memset(need + cell_at(known, row, 0), HIDDEN, width)
        else:
            memcpy(need + cell_at(known, row, 0), cells + row * width, width)
        memset(state + cell_at(known, row, 0), OPEN, width)
    for cell in range(size):
        value = need[cell]
        is_mine[cell] = value < last_covered
        is_undecided[cell] = (value < 0) & (value >= last_covered)
    for cell in range(size):
        state[cell] -= is_mine[cell] * (OPEN - MINE) + is_undecided[cell] * (OPEN - UNDECIDED)
        undecided += is_undecided[cell]
        known_mines += is_mine[cell]
        opened += state[cell] == OPEN
    for cell in range(stride + 1, size - stride - 1):
        around[cell] = flagged_ring(is_undecided + cell, stride)
    if opened:
        for row in range(known.height):
            for col in range(width):
                cell = cell_at(known, row, col)
                known.changed[clues] = cell
                value = need[cell]
                clues += (<uint8_t>value <= 8) & ((value | around[cell] | known_mines) != 0)
    for cell in range(size):
        need[cell] = need[cell] if <uint8_t>need[cell] <= 8 else 0
    if known_mines:
        for cell in range(stride + 1, size - stride - 1):
            need[cell] -= ring_sum(is_mine + cell, stride)
    memset(known.live, 0, 2 * <size_t>size)

    known.undecided, known.mines_left, known.opened = undecided, mines - known_mines, opened
    known.changed_count = clues
    known.unpaired_count = known.safe_count = known.conflict = 0


cdef void copy(Knowledge* target, const Knowledge* source) noexcept nogil:
    memcpy(target.state, source.state, PLANES * <size_t>source.size)
    memcpy(target.changed, source.changed, source.changed_count * sizeof(int32_t))
    memcpy(target.unpaired, source.unpaired, source.unpaired_count * sizeof(int32_t))
    memcpy(target.safe, source.safe, source.safe_count * sizeof(int32_t))
    target.changed_count = source.changed_count
    target.unpaired_count = source.unpaired_count
    target.safe_count = source.safe_count
    target.undecided = source.undecided
    target.mines_left = source.mines_left
    target.opened = source.opened
    target.conflict = source.conflict


cdef int branch(Knowledge* target, const Knowledge* source, Workspace* work) except -1 nogil:
    cdef size_t size = PLANES * <size_t>source.size
    target[0] = source[0]
    target.state = <uint8_t*>memcpy(take(work, size), source.state, size)
    _place_planes(target)
    return 0


cdef inline void _place_planes(Knowledge* known) noexcept nogil:
    known.around = known.state + known.size
    known.need = <int8_t*>known.around + known.size
    known.live = <uint8_t*>known.need + known.size
    known.listed = known.live + known.size
