"""Finds every unavoidable 50/50, by supposing a cell a mine and then safe."""

from libc.stdlib cimport abs
from libc.string cimport memset

from deminer._kernel.core.base.adjacency cimport flagged_ring
from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.base.workspace cimport StackMark, spend, take
from deminer._kernel.core.counting.component cimport CellBox
from deminer._kernel.core.counting.count cimport Part
from deminer._kernel.core.counting.inference cimport quick_infer
from deminer._kernel.core.guessing.guess cimport is_half
from deminer._kernel.core.logic.deduce cimport deduce_pairs, deduce_singles
from deminer._kernel.core.logic.knowledge cimport (
    BORDER, MINE, UNDECIDED, branch, prove_mine, prove_safe
)


cdef struct Halves:  # the cells whose chance is a half, since only they can be in a 50/50
    int32_t* cells
    int count


cdef int is_in_fifty_fifty(
    Knowledge* known, Workspace* work, const ModelCount* counts, int cell
) except -1 nogil:
    cdef Halves halves
    _list_halves(known, work, counts, &halves)
    cdef int index
    cdef bint found = False
    for index in range(halves.count):
        if halves.cells[index] == cell:
            found = _mark_fifty_fifty(known, work, halves, cell)
            _clear_marks(known, halves)
    return found


cdef int label_fifty_fifties(
    Knowledge* known, Workspace* work, const ModelCount* counts, int32_t* labels
) except -1 nogil:
    cdef Halves halves
    _list_halves(known, work, counts, &halves)
    cdef int count = 0, index, other
    memset(labels, 0, known.size * sizeof(int32_t))
    for index in range(halves.count):
        if labels[halves.cells[index]] or work.work_left < 0:
            continue
        if _mark_fifty_fifty(known, work, halves, halves.cells[index]):
            count += 1
            for other in range(halves.count):
                if known.marks[halves.cells[other]]:
                    labels[halves.cells[other]] = count
        _clear_marks(known, halves)
    return count


cdef int _list_halves(
    Knowledge* known, Workspace* work, const ModelCount* counts, Halves* halves
) except -1 nogil:
    """Cells of one box, or of the interior, can trade places: three have too many arrangements."""
    halves[0] = Halves(<int32_t*>take(work, known.undecided * sizeof(int32_t)), 0)
    cdef const Part* part
    cdef const CellBox* box
    cdef int index, place, cell
    cdef unsigned ring
    deduce_pairs(known)  # Its lists must be empty before anything is supposed.
    for index in range(counts.part_count):
        part = &counts.parts[index]
        for place in range(part.component.box_count):
            box = &part.component.boxes[place]
            if box.size <= 2 and is_half(part.chances[place]):
                ring = box.ring & known.around[box.centre]
                while ring:
                    halves.cells[halves.count] = box.centre + known.offsets[lowest_bit(ring)]
                    halves.count += 1
                    ring &= ring - 1
    if 0 < counts.interior <= 2 and is_half(counts.interior_chance):
        for cell in range(known.size):
            if known.state[cell] == UNDECIDED and not flagged_ring(known.live + cell, known.stride):
                halves.cells[halves.count] = cell
                halves.count += 1
    return 0


cdef int _mark_fifty_fifty(
    Knowledge* known, Workspace* work, Halves halves, int cell
) except -1 nogil:
    """Mark 1 the cells that are mines just when this one is, and -1 those that are just when it
    is not. Returns whether they are a 50/50. The one-clue rule nearly always finds them all.
    """
    cdef int linked = _mark_linked(known, work, halves, cell, False)
    if _are_marks_hidden(known, halves):
        return True
    if linked == halves.count or not _could_be_hidden(known, halves):
        return False
    _clear_marks(known, halves)
    _mark_linked(known, work, halves, cell, True)
    return _are_marks_hidden(known, halves)


cdef int _mark_linked(
    Knowledge* known, Workspace* work, Halves halves, int cell, bint by_counting
) except -1 nogil:
    cdef StackMark top = work.top
    cdef Knowledge mined, clear
    cdef int index, other, count = 0
    _suppose(&mined, known, work, cell, True, by_counting)
    _suppose(&clear, known, work, cell, False, by_counting)
    for index in range(halves.count):
        other = halves.cells[index]
        if mined.state[other] != UNDECIDED and clear.state[other] != UNDECIDED:
            known.marks[other] = (mined.state[other] == MINE) - (clear.state[other] == MINE)
            count += 1
    work.top = top
    spend(work, 1 + known.size // 32 + halves.count)
    return count


cdef inline int _suppose(
    Knowledge* supposed, const Knowledge* known, Workspace* work, int cell, bint mine,
    bint by_counting,
) except -1 nogil:
    cdef ModelCount counts
    branch(supposed, known, work)
    if mine:
        prove_mine(supposed, cell)
    else:
        prove_safe(supposed, cell)
    return quick_infer(supposed, work, &counts) if by_counting else deduce_singles(supposed)


cdef bint _are_marks_hidden(const Knowledge* known, Halves halves) noexcept nogil:
    """Whether the mine count, and every cell that could show a number, see both sides alike."""
    cdef int index, direction, cell, balance = 0
    for index in range(halves.count):
        cell = halves.cells[index]
        if known.marks[cell]:
            balance += known.marks[cell]
            for direction in range(8):
                if _tells_apart(known, cell + known.offsets[direction]):
                    return False
    return balance == 0


cdef bint _could_be_hidden(const Knowledge* known, Halves halves) noexcept nogil:
    """Whether each cell that tells the marks apart is on or beside a half that may be linked."""
    cdef int index, direction, cell, witness
    for index in range(halves.count):
        cell = halves.cells[index]
        if known.marks[cell]:
            for direction in range(8):
                witness = cell + known.offsets[direction]
                if _tells_apart(known, witness) and not _sees_half(known, halves, witness):
                    return False
    return True


cdef inline bint _tells_apart(const Knowledge* known, int witness) noexcept nogil:
    cdef int direction, seen = 0
    if known.state[witness] in (MINE, BORDER) or known.marks[witness]:
        return False
    for direction in range(8):
        seen += known.marks[witness + known.offsets[direction]]
    return seen != 0


cdef inline bint _sees_half(const Knowledge* known, Halves halves, int witness) noexcept nogil:
    """Whether an unmarked half is the witness or beside it."""
    cdef int index, distance
    for index in range(halves.count):
        distance = abs(halves.cells[index] - witness)
        if not known.marks[halves.cells[index]]:
            if distance <= 1 or abs(distance - known.stride) <= 1:
                return True
    return False


cdef inline void _clear_marks(Knowledge* known, Halves halves) noexcept nogil:
    cdef int index
    for index in range(halves.count):
        known.marks[halves.cells[index]] = 0
