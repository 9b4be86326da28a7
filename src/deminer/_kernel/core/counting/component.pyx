"""Finds components and their boxes."""

from libc.stdint cimport uint32_t
from libc.string cimport memchr, memcpy

from deminer._kernel.core.base.adjacency cimport flagged_ring, ring_to_stencil
from deminer._kernel.core.base.workspace cimport reserve, take


cdef uint8_t PLACES[8]  # by direction: where that neighbour lies in a stencil
cdef uint32_t STENCILS[256]  # by ring
cdef uint8_t OPPOSITES[256]  # by ring: the other way round
PLACES[:] = [0, 1, 2, 8, 10, 16, 17, 18]
STENCILS[:] = [ring_to_stencil(ring) for ring in range(256)]
OPPOSITES[:] = [int(f"{ring:08b}"[::-1], 2) for ring in range(256)]


# While a clue is gathered, its mark is 256 * (1 + its index), plus a ring of the directions in
# which those of its cells that are in a box see it.
cdef int gather(
    Knowledge* known, Workspace* work, int seed, int most, Component* component
) except -1 nogil:
    cdef int32_t* found = <int32_t*>reserve(&work.numbers, sizeof(int32_t))
    cdef uint32_t* marks = <uint32_t*>known.marks
    cdef CellBox* boxes = NULL
    cdef CellBox* box
    cdef uint64_t signatures[8]
    cdef uint64_t signature
    cdef Py_ssize_t clue_count = 1, box_count = 0, cell_count = 0, clue = 0
    cdef Py_ssize_t first_box, direction, centre, index
    cdef unsigned touching, unboxed

    found[0], marks[seed] = seed, 256
    while clue < clue_count:
        centre = found[clue]
        first_box, unboxed = box_count, known.around[centre] & ~OPPOSITES[marks[centre] & 255]
        found = <int32_t*>reserve(&work.numbers, (clue_count + 25) * sizeof(int32_t))
        boxes = <CellBox*>reserve(&work.edges, (box_count + 9) * sizeof(CellBox))
        while unboxed:
            direction = lowest_bit(unboxed)
            unboxed &= unboxed - 1
            cell_count += 1
            box = &boxes[box_count]
            box.centre = centre
            box.ring = box.size = box.watched = 0
            touching = _meet_clues(
                known, centre + known.offsets[direction], most, found, &clue_count, box
            )
            signature = <uint64_t>STENCILS[touching] << PLACES[direction]
            signatures[box_count - first_box] = signature
            index = 0
            while signatures[index] != signature:
                index += 1
            box_count += first_box + index == box_count
            boxes[first_box + index].ring |= 1 << direction
            boxes[first_box + index].size += 1
        clue += 1

    component.clue_count = clue_count
    component.box_count = box_count
    component.cell_count = cell_count
    component.edges = NULL
    component.solutions = NULL
    component.surroundings = NULL
    component.work = component.proves = 0
    component.boxes = <CellBox*>take(work, box_count * sizeof(CellBox))
    memcpy(component.boxes, boxes, box_count * sizeof(CellBox))
    _set_aside(known, work, found, component)
    return 0


cdef inline int _set_aside(
    Knowledge* known, Workspace* work, const int32_t* found, Component* component
) except -1 nogil:
    cdef Py_ssize_t count = component.clue_count, clue, cell
    cdef int32_t* cells = <int32_t*>take(work, count * (sizeof(int32_t) + 1))
    cdef int8_t* needs = <int8_t*>(cells + count)
    cdef int32_t* marks = known.marks
    cdef uint8_t* live = known.live
    cdef const int8_t* need = known.need
    cdef uint64_t slots = 0
    for clue in range(count):
        cell = cells[clue] = found[clue]
        slots += in_slot(need[cell], clue)
        needs[clue] = need[cell]
        marks[cell] = live[cell] = 0
    component.clue_cells, component.needs, component.need_slots = cells, needs, slots
    return 0


cdef inline unsigned _meet_clues(
    const Knowledge* known, Py_ssize_t cell, int most, int32_t* found, Py_ssize_t* found_count,
    CellBox* box,
) noexcept nogil:
    """List a cell's clues in `box`, and the new ones in `found` too. Returns them as a ring."""
    cdef uint32_t* marks = <uint32_t*>known.marks
    cdef unsigned touching = flagged_ring(known.live + cell, known.stride), ring = touching
    cdef size_t count = found_count[0], listed = 0, towards, clue, mark, is_new
    cdef uint64_t slots = 0
    while ring:
        towards, clue = ring & -ring, cell + known.offsets[lowest_bit(ring)]
        ring ^= towards
        mark = marks[clue]
        if count == <size_t>most and not mark:
            touching ^= towards
            continue
        # Whether a clue is new cannot be predicted, so there is no branch on it.
        is_new = mark == 0
        found[count] = clue
        count += is_new
        mark |= count << 8 & -is_new
        marks[clue] = mark | towards
        box.clues[listed] = (mark >> 8) - 1
        slots += in_slot(1, (mark >> 8) - 1)
        listed += 1
    found_count[0], box.clue_count, box.clue_slots = count, listed, slots
    return touching


cdef int next_clue(const Knowledge* known, int cell) noexcept nogil:
    cdef const uint8_t* found = <const uint8_t*>memchr(known.live + cell, 1, known.size - cell)
    return 0 if found == NULL else found - known.live
