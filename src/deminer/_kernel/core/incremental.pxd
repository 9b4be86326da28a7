# A solver that follows someone else's game: it is told each cell that opens. Cells are indices in
# rows, and the caller has checked their range.

cimport cython
from libc.stdint cimport int32_t, int8_t

from deminer._kernel.core.adviser cimport Adviser


cdef enum:  # what a question returns, in place of an answer
    CONTRADICTED = -2
    NO_MOVE = -3


@cython.final
cdef class IncrementalSolver(Adviser):
    cdef int cell_count, mines
    cdef int8_t* shown  # the position, in rows
    cdef int32_t* places  # each cell's place on the grid of the Knowledge,
    cdef int32_t* indices  # and the way back
    cdef bint started
    cdef int outcome  # of the inference on this very position, or STALE

    # The sweep is told first, and the Knowledge catches up once the rules prove no more.
    cdef int32_t* pending  # the cells that only the sweep has been told
    cdef int pending_count

    # False, with no change, if the arguments are out of range. NULL is an untouched position.
    cdef bint restart(self, int mines, const int8_t* cells) noexcept nogil

    # False if that is seen at once to be impossible. Every answer is then CONTRADICTED.
    cdef bint tell(self, int cell, int number) noexcept nogil

    cdef int list_safe(self, int32_t* cells, int room) except -1 nogil
    cdef int probabilities(self, double* chances) except -1 nogil  # 1 if they are estimates
    cdef int next_move(self) except -1 nogil

    # Call this after a question has failed, which may leave the Knowledge half changed.
    cdef void recover(self) noexcept nogil

    cdef int update(self, bint until_safe) except -1 nogil
    cdef int run_sweep(self) noexcept nogil
