# A solver in a game: the one place where what it proves meets the board.

from libc.stdint cimport int32_t, uint8_t

from deminer._kernel.core.boards.referee cimport Referee
from deminer._kernel.core.solver cimport Solver


cdef enum Logic:
    SINGLE
    PAIRS
    FULL


cdef enum GameResult:  # in the order of `_kernel/steps.py`
    LOST
    WON
    LOST_TO_FIFTY_FIFTY


cdef class Playout(Solver):
    cdef Referee referee

    # Deal a mask in rows, and forget the last game.
    cdef void start(self, const uint8_t* mask) noexcept nogil

    # Open an UNDECIDED or SAFE cell, with no flood. False if it is a mine; but that is a
    # FalseProof if the cell was SAFE.
    cdef int click(self, int cell) except -1 nogil

    # Likewise, but flood on from a 0 as a `Game` does. `stack` has room for every cell.
    cdef int click_and_flood(self, int cell, int32_t* stack) except -1 nogil

    # Open the cells of `known.safe`, and empty it.
    cdef int open_proved(self) except -1 nogil

    # Open all that `logic` proves safe. If the game is not won by then, the mines that it proves
    # are marked, and FULL logic fills `counts` and returns whether that is EXACT or ESTIMATED.
    cdef int open_all_safe(self, Logic logic) except -1 nogil

    # Raise FalseProof if the solver has run out of moves or of layouts in a game that goes on.
    cdef int check_unfinished(self, bint consistent) except -1 nogil
