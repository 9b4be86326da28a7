from libc.stdint cimport int8_t

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.logic.knowledge cimport Knowledge


# Owns all the memory that one thread needs to solve boards of one shape. Make one with
# `Solver(height, width, budget)`, where the budget is a multiple of the default work.
cdef class Solver:
    cdef Knowledge known
    cdef Workspace work
    cdef ModelCount counts

    # After an inference, write each cell's chance of a mine in rows: NaN if open or exploded.
    cdef void write_chances(self, const int8_t* cells, double* chances) noexcept nogil
