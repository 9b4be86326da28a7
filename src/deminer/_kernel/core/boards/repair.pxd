# Moves mines until logic clears the board. Its moves are frozen; the fallback states them.

cimport cython
from libc.stdint cimport int32_t, int64_t, int8_t, uint8_t

from deminer._kernel.core.base.rng cimport Rng
from deminer._kernel.core.boards.playout cimport Logic, Playout


ctypedef struct Pool:  # a list of cells
    int32_t* cells
    int count


@cython.final
cdef class Repairer:
    cdef Playout solver
    cdef int row, col, mines  # the first click, and the board's total
    cdef Logic logic
    cdef int full_steps  # If not 0, a pass may take so many, and `logic` plays no part.
    cdef Rng rng
    cdef uint8_t* mask
    cdef uint8_t* flags  # scratch, on the solver's grid
    cdef int8_t* position  # scratch, in rows

    # These are on the solver's grid, and hold for one round.
    cdef uint8_t* mined
    cdef uint8_t* tiers  # UNSEEN, SEEN or FIXED
    cdef Pool sites  # where play is stuck: the clues, or else the mines that wall it in
    cdef Pool pools[2][2]  # of cells to trade with, by tier, and by whether they are mined

    # True once `mask` has been cleared from the first click. Each round takes one from
    # `solves_left`, and none is played without.
    cdef int repair(self, uint8_t* mask, Rng rng, int64_t* solves_left) except -1 nogil

    cdef void mend(self, bint first_pass) noexcept nogil
    cdef void list_sites(self) noexcept nogil
    cdef void sort_cells(self) noexcept nogil
    cdef Pool* pool(self, uint8_t tier, uint8_t mined) noexcept nogil
    cdef void settle(self, int site, bint fill_on_tie) noexcept nogil
    cdef void trade(self, int cell, int site) noexcept nogil
    cdef int take(self, Pool* pool, bint mined) noexcept nogil
    cdef void toggle(self, int cell) noexcept nogil
    cdef void resume(self) noexcept nogil
