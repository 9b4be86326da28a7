"""Finds components and their boxes."""

from libc.stdint cimport uint64_t
from libc.string cimport memchr, memcpy

from deminer._kernel.core.base.adjacency cimport flagged_ring, ring_to_stencil
from deminer._kernel.core.base.workspace cimport reserve, take


cdef struct FoundClue:  # a clue, while its component is gathered
    int32_t cell
    uint8_t unboxed  # the ring of its cells that are in no box yet


cdef int gather(
    Knowledge* known, Workspace* work, int seed, int most, Component* component
) except -1 nogil:
    cdef FoundClue* found = <FoundClue*>reserve(&work.keys, sizeof(FoundClue))
    cdef CellBox* boxes = NULL
    cdef CellBox* box
    cdef uint64_t signatures[8]
    cdef uint64_t signature
    cdef Py_ssize_t clue_count = 1, box_count = 0, cell_count = 0, clue = 0
    cdef Py_ssize_t first_box, direction, centre, cell, index, place
    cdef unsigned touching, unboxed

    found[0] = FoundClue(seed, known.around[seed])
    known.marks[seed] = 1
    while clue < clue_count:
        found = <FoundClue*>reserve(&work.keys, (clue_count + 25) * sizeof(FoundClue))
        boxes = <CellBox*>reserve(&work.edges, (box_count + 9) * sizeof(CellBox))
        first_box, centre, unboxed = box_count, found[clue].cell, found[clue].unboxed
        while unboxed:
            direction = lowest_bit(unboxed)
            unboxed &= unboxed - 1
            cell = centre + known.offsets[direction]
            cell_count += 1
            box = &boxes[box_count]
            box.centre = centre
            box.ring = box.size = box.watched = 0
            touching = _meet_clues(known, cell, most, found, &clue_count, box)

            place = direction + (direction >= 4)
            signature = ring_to_stencil(touching) << (place + 5 * (place // 3))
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
    component.boxes = <CellBox*>take(work, box_count * sizeof(CellBox))
    memcpy(component.boxes, boxes, box_count * sizeof(CellBox))
    component.clue_cells = <int32_t*>take(work, clue_count * sizeof(int32_t))
    component.needs = <int8_t*>take(work, clue_count)
    for clue in range(clue_count):
        component.clue_cells[clue] = found[clue].cell
        component.needs[clue] = known.need[found[clue].cell]
        known.marks[found[clue].cell] = known.live[found[clue].cell] = 0
    return 0


cdef inline unsigned _meet_clues(
    Knowledge* known, Py_ssize_t cell, int most, FoundClue* found, Py_ssize_t* found_count,
    CellBox* box,
) noexcept nogil:
    """List a cell's clues in `box`, and the new ones in `found` too. Returns them as a ring."""
    cdef int32_t* marks = known.marks
    cdef const uint8_t* around = known.around
    cdef unsigned touching = flagged_ring(known.live + cell, known.stride), ring = touching
    cdef Py_ssize_t count = found_count[0], listed = 0, towards, clue, index, is_new
    while ring:
        towards = lowest_bit(ring)
        ring &= ring - 1
        clue = cell + known.offsets[towards]
        if count == most and not marks[clue]:
            touching &= ~(1 << towards)
            continue
        # Whether a clue is new cannot be predicted, so there is no branch on it.
        is_new = marks[clue] == 0
        found[count].cell, found[count].unboxed = clue, around[clue]
        count += is_new
        index = marks[clue] + (count & -is_new) - 1
        marks[clue] = index + 1
        found[index].unboxed &= ~(128 >> towards)
        box.clues[listed] = index
        listed += 1
    found_count[0], box.clue_count = count, listed
    return touching


cdef int next_clue(const Knowledge* known, int cell) noexcept nogil:
    cdef const uint8_t* found = <const uint8_t*>memchr(known.live + cell, 1, known.size - cell)
    return 0 if found == NULL else found - known.live
