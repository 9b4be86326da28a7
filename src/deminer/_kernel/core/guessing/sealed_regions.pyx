"""Finds sealed regions, and hands them to the endgame search."""

from libc.stdint cimport int32_t

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.base.number cimport Wide, widen
from deminer._kernel.core.base.workspace cimport StackMark, take
from deminer._kernel.core.counting.component cimport Component, list_cells
from deminer._kernel.core.guessing.endgame cimport solve_endgame
from deminer._kernel.core.guessing.guess cimport Guess


cdef int guess_in_sealed_region(
    Knowledge* known, Workspace* work, const ModelCount* counts, const Effort* effort
) except -1 nogil:
    cdef const Component* component
    cdef ModelCount region
    cdef Guess guess
    cdef int index
    for index in range(counts.part_count):
        component = counts.parts[index].component
        if component.end_count != 1 or not _is_sealed(known, work, component):
            continue
        region.parts, region.part_count, region.interior = &counts.parts[index], 1, 0
        region.mines = component.ends[0].mines
        region.layouts = _layouts_of(component, work)
        if region.layouts.exponent or region.layouts.mantissa > effort.region_layouts:
            continue
        if solve_endgame(known, work, &region, False, effort.region_work, &guess) and guess.cell:
            return guess.cell
    return 0


cdef inline Wide _layouts_of(const Component* component, const Workspace* work) noexcept nogil:
    """For a component with one end."""
    return (<Wide*>component.paths)[0] if work.wide else widen((<double*>component.paths)[0])


cdef int _is_sealed(Knowledge* known, Workspace* work, const Component* component) except -1 nogil:
    cdef StackMark top = work.top
    cdef int32_t* cells = <int32_t*>take(work, component.cell_count * sizeof(int32_t))
    cdef int index, count = 0
    cdef unsigned neighbours
    cdef bint sealed = True
    for index in range(component.box_count):
        count += list_cells(known, &component.boxes[index], cells + count)
    for index in range(count):
        known.marks[cells[index]] = True
    for index in range(count):
        neighbours = known.around[cells[index]]
        while neighbours and sealed:
            sealed = known.marks[cells[index] + known.offsets[lowest_bit(neighbours)]]
            neighbours &= neighbours - 1
    for index in range(count):
        known.marks[cells[index]] = False
    work.top = top
    return sealed
