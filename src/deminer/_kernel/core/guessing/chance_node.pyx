"""Counts the layouts for every number that a cell may show, in one pass."""

from libc.stdint cimport int8_t, uint64_t
from libc.string cimport memcpy

from deminer._kernel.core.base.adjacency cimport ring_size, ring_to_stencil, stencil_to_ring
from deminer._kernel.core.base.number cimport ratio
from deminer._kernel.core.base.workspace cimport take
from deminer._kernel.core.counting.component cimport CellBox, Component, in_slot
from deminer._kernel.core.counting.count cimport COUNTED, TOO_COSTLY, Part, count_layouts
from deminer._kernel.core.counting.diagram cimport BUILT
from deminer._kernel.core.counting.listing cimport list_or_build
from deminer._kernel.core.logic.knowledge cimport UNDECIDED


cdef enum:
    CENTRE = 18  # where a 3x3 block starts if it lies in the middle of a 7x7 stencil
    OWN_CELL = 1 << 9  # the middle of a 3x3 block
    BLOCK = 0x070707


cdef int expand_move(
    const Knowledge* known, Workspace* work, const ModelCount* counts, int cell, int64_t most_edges,
    ChanceNode* node,
) except -1 nogil:
    cdef Component* merged = <Component*>take(work, sizeof(Component))
    cdef ModelCount shared = counts[0]
    cdef ModelCount* after
    cdef int shown, index, numbers = 0, outcome
    _merge(known, work, counts, cell, merged, &shared)
    if list_or_build(merged, work, counts.mines, most_edges) != BUILT:
        return False
    for index in range(merged.end_count):
        numbers |= 1 << merged.ends[index].shown

    node.known_mines = -known.need[cell]
    node.possible = 0
    for shown in range(9):
        node.chances[shown] = 0
        if not numbers >> shown & 1:
            continue
        after = &node.after[shown]
        after[0] = shared
        after.parts = <Part*>take(work, (shared.part_count + 1) * sizeof(Part))
        memcpy(after.parts, shared.parts, shared.part_count * sizeof(Part))
        after.parts[shared.part_count] = Part(merged, shown, 0, NULL)
        after.part_count += 1
        outcome = count_layouts(after, work)
        if outcome == TOO_COSTLY:
            return False
        if outcome == COUNTED:
            node.chances[shown] = max(ratio(after.layouts, counts.layouts), 1e-300)
            node.possible += 1
    return True


cdef int _merge(
    const Knowledge* known, Workspace* work, const ModelCount* counts, int cell, Component* merged,
    ModelCount* rest,
) except -1 nogil:
    """Fill in the merged component's boxes, and `rest` with all that lies outside it."""
    cdef const Component* component
    cdef const Component** touched = <const Component**>take(work, 9 * sizeof(Component*))
    cdef int touched_count = 0, boxes = 1, clues = 0, index, place, shift
    cdef uint64_t free_cells = ring_to_stencil(known.around[cell]), claimed
    if known.state[cell] == UNDECIDED:
        free_cells |= OWN_CELL
    rest.parts = <Part*>take(work, counts.part_count * sizeof(Part))
    rest.part_count = 0
    for index in range(counts.part_count):
        component = counts.parts[index].component
        claimed = 0
        for place in range(component.box_count):
            shift = _shift(known, cell, component.boxes[place].centre)
            if shift >= 0:
                claimed |= ring_to_stencil(component.boxes[place].ring) << shift >> CENTRE & BLOCK
        if claimed:
            free_cells &= ~claimed
            touched[touched_count] = component
            touched_count += 1
            boxes += component.box_count + 8
            clues += component.clue_count
        else:
            rest.parts[rest.part_count] = counts.parts[index]
            rest.part_count += 1

    merged.boxes = <CellBox*>take(work, boxes * sizeof(CellBox))
    merged.needs = <int8_t*>take(work, clues)
    merged.clue_cells = NULL
    merged.box_count = merged.clue_count = merged.cell_count = merged.need_slots = 0
    for index in range(touched_count):
        _append_component(known, cell, touched[index], merged)

    # Cells that were in the interior come last, where they widen only one layer.
    cdef CellBox fresh
    fresh.centre, fresh.clue_count, fresh.clue_slots = cell, 0, 0
    _append_box(merged, &fresh, stencil_to_ring(free_cells), True)
    rest.interior -= ring_size(stencil_to_ring(free_cells)) + ((free_cells & OWN_CELL) != 0)
    return 0


cdef void _append_component(
    const Knowledge* known, int cell, const Component* component, Component* merged
) noexcept nogil:
    cdef CellBox box
    cdef int index, place, shift
    cdef unsigned block, beside
    for index in range(component.box_count):
        box = component.boxes[index]
        for place in range(8):
            box.clues[place] += merged.clue_count
        box.clue_slots = in_slot(box.clue_slots, merged.clue_count)
        shift = _shift(known, cell, box.centre)
        block = beside = 0
        if shift >= 0:
            block = stencil_to_ring(<uint64_t>BLOCK << CENTRE >> shift)
            beside = stencil_to_ring(<uint64_t>(BLOCK - OWN_CELL) << CENTRE >> shift)
        _append_box(merged, &box, box.ring & ~block, False)
        _append_box(merged, &box, box.ring & beside, True)
    memcpy(merged.needs + merged.clue_count, component.needs, component.clue_count)
    merged.need_slots += in_slot(component.need_slots, merged.clue_count)
    merged.clue_count += component.clue_count


cdef inline void _append_box(
    Component* merged, const CellBox* model, unsigned ring, bint watched
) noexcept nogil:
    cdef CellBox* box = &merged.boxes[merged.box_count]
    if ring:
        box[0] = model[0]
        box.ring, box.size, box.watched = ring, ring_size(ring), watched
        merged.box_count += 1
        merged.cell_count += box.size


cdef inline int _shift(const Knowledge* known, int cell, int other) noexcept nogil:
    """Where `other`'s block starts in the stencil round `cell`, or -1 if they do not overlap."""
    cdef int offset = other - cell + 2 * known.stride + 2, row
    cdef int column = (cell - 2) % known.stride
    if not 0 <= offset <= 4 * known.stride + 4:
        return -1
    # Columns are compared apart, since on a narrow board one offset could stand for two places.
    column = (other - 2) % known.stride - column + 2
    row = (offset - column) // known.stride
    return 8 * row + column if 0 <= column <= 4 and 0 <= row <= 4 else -1
