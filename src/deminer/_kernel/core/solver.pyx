"""The object that owns a thread's memory."""

from libc.math cimport NAN
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport malloc
from libc.string cimport memchr

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.base.number cimport Wide, scaled, wide_make
from deminer._kernel.core.base.workspace cimport (
    CELLS_FOR_MOST_EDGES, DEFAULT_WORK, DEFAULT_WORK_PER_CELL, free_workspace, release_all
)
from deminer._kernel.core.counting.component cimport CellBox
from deminer._kernel.core.counting.count cimport Part
from deminer._kernel.core.logic.knowledge cimport (
    EXPLODED, UNDECIDED, allocate, cell_at, col_of, deallocate, row_of
)


cdef int64_t _work_for(int cells, double budget) noexcept:
    return <int64_t>min(budget * (DEFAULT_WORK + <double>DEFAULT_WORK_PER_CELL * cells), 1e17)


cdef class Solver:
    def __cinit__(self, int height, int width, double budget=1.0):
        cdef int cells = height * width, n
        allocate(&self.known, height, width)
        self.work.factorials = <Wide*>malloc((cells + 1) * sizeof(Wide))
        if self.work.factorials == NULL:
            raise MemoryError
        cdef Wide factorial = wide_make(1, 0)
        for n in range(cells + 1):
            self.work.factorials[n] = factorial
            factorial = scaled(factorial, n + 1)
        self.work.allowance = _work_for(cells, budget)
        self.work.most_edges = _work_for(min(cells, <int>CELLS_FOR_MOST_EDGES), budget)
        release_all(&self.work)

    def __dealloc__(self):
        deallocate(&self.known)
        free_workspace(&self.work)

    cdef void write_chances(self, const int8_t* cells, double* chances) noexcept nogil:
        cdef const Knowledge* known = &self.known
        cdef const Part* part
        cdef const CellBox* box
        cdef double* line
        cdef Py_ssize_t width = known.width, size = known.height * width, row
        cdef int index, place, direction
        cdef unsigned ring
        cdef double by_state[4]
        cdef Py_ssize_t steps[8]
        by_state[:] = [self.counts.interior_chance, 0, 1, NAN]
        steps[:] = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1]
        for row in range(known.height):
            _spell_out(known.state + cell_at(known, row, 0), by_state, chances + row * width, width)
        if memchr(cells, EXPLODED, size) != NULL:
            for index in range(size):
                chances[index] = NAN if cells[index] == EXPLODED else chances[index]
        for index in range(self.counts.part_count):
            part = &self.counts.parts[index]
            for place in range(part.component.box_count):
                box = &part.component.boxes[place]
                line = chances + row_of(known, box.centre) * width + col_of(known, box.centre)
                ring = box.ring
                while ring:
                    direction = lowest_bit(ring)
                    ring &= ring - 1
                    if known.state[box.centre + known.offsets[direction]] == UNDECIDED:
                        line[steps[direction]] = part.chances[place]


cdef inline void _spell_out(
    const uint8_t* states, const double* by_state, double* chances, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(count):
        chances[index] = by_state[states[index]]
