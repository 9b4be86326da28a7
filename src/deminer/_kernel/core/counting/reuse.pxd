# From one count of a game to the next, many components do not change. Their solutions are kept at
# the bottom of the workspace's stack, and used again. They are just what would be listed anew.

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy

from deminer._kernel.core.base.workspace cimport Workspace, release_all, take
from deminer._kernel.core.counting.component cimport Component
from deminer._kernel.core.counting.count cimport ModelCount, Part
from deminer._kernel.core.logic.knowledge cimport Knowledge


cdef enum:
    MOST_KEPT_BLOCK = 1 << 18  # bytes. Once the stack has grown to a larger one, it starts over.


cdef inline void release_changed(const Knowledge* known, Workspace* work) noexcept nogil:
    """Like `release_all`, but leaves in `kept_parts` the components that are still there."""
    cdef Part* parts = <Part*>work.kept_parts
    cdef int index, count = 0
    for index in range(work.kept_count):
        parts[count] = parts[index]
        count += _is_unchanged(known, parts[index].component)
    if count and work.kept.block.size <= MOST_KEPT_BLOCK:
        work.top, work.kept_count = work.kept, count
    else:
        release_all(work)


cdef inline int keep_components(
    const Knowledge* known, Workspace* work, const ModelCount* counts
) except -1 nogil:
    """Nothing may have been proved since they were gathered."""
    cdef Component* component
    cdef Py_ssize_t index, clue
    for index in range(counts.part_count):
        component = counts.parts[index].component
        if component.surroundings == NULL and component.work:
            component.surroundings = <uint64_t*>take(work, component.clue_count * sizeof(uint64_t))
            for clue in range(component.clue_count):
                component.surroundings[clue] = _surroundings(known, component.clue_cells[clue])
    work.kept, work.kept_parts, work.kept_count = work.top, counts.parts, counts.part_count
    return 0


cdef inline bint _is_unchanged(const Knowledge* known, const Component* component) noexcept nogil:
    cdef Py_ssize_t clue
    if component.surroundings == NULL or component.cell_count > known.mines_left:
        return False
    for clue in range(component.clue_count):
        if component.surroundings[clue] != _surroundings(known, component.clue_cells[clue]):
            return False
    return True


cdef inline uint64_t _surroundings(const Knowledge* known, Py_ssize_t clue) noexcept nogil:
    """A clue's need and cells, and where there are clues near enough to share one."""
    cdef Py_ssize_t stride = known.stride, row
    cdef uint64_t clues = 0, flags
    for row in range(-2, 3):
        memcpy(&flags, known.live + clue + row * stride - 2, 8)
        clues += clues + flags
    return clues << 24 | <uint64_t><uint8_t>known.need[clue] << 8 | known.around[clue]
