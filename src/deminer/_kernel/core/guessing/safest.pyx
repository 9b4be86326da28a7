"""The guess of the `fast` strategy."""

from deminer._kernel.core.base.adjacency cimport ring_size
from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.counting.component cimport CellBox
from deminer._kernel.core.counting.count cimport Part
from deminer._kernel.core.guessing.guess cimport is_tied
from deminer._kernel.core.simd.dispatch cimport simd


cdef int safest_cell(const Knowledge* known, const ModelCount* counts) noexcept nogil:
    cdef double lowest = counts.interior_chance if counts.interior else 1
    cdef int choice = 0, fewest = 9, index, place, cell, neighbours
    cdef const Part* part
    cdef const CellBox* box
    cdef unsigned ring
    for index in range(counts.part_count):
        part = &counts.parts[index]
        if part.lowest:
            lowest = min(lowest, part.lowest)
            continue
        for place in range(part.component.box_count):
            box = &part.component.boxes[place]
            if box.ring & known.around[box.centre]:
                lowest = min(lowest, part.chances[place])

    if counts.interior and is_tied(counts.interior_chance, lowest):
        choice = simd.loneliest_inside(known)
        fewest = ring_size(known.around[choice]) if choice else 9
    for index in range(counts.part_count):
        part = &counts.parts[index]
        if part.lowest and not is_tied(part.lowest, lowest):
            continue
        for place in range(part.component.box_count):
            if not is_tied(part.chances[place], lowest):
                continue
            box = &part.component.boxes[place]
            ring = box.ring & known.around[box.centre]
            while ring:
                cell = box.centre + known.offsets[lowest_bit(ring)]
                ring &= ring - 1
                neighbours = ring_size(known.around[cell])
                if neighbours < fewest or neighbours == fewest and cell < choice:
                    fewest, choice = neighbours, cell
    return choice
