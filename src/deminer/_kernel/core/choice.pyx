"""A strategy's move and its risk, from one inference on the position."""

cimport cython
from libc.math cimport NAN, isnan
from libc.stdint cimport int64_t, int8_t
from libc.stdlib cimport free

from deminer._kernel.core.adviser cimport Adviser
from deminer._kernel.core.base.number cimport wide_to_double
from deminer._kernel.core.base.workspace cimport Buffer, reserve
from deminer._kernel.core.counting.inference cimport EXACT
from deminer._kernel.core.guessing.guess cimport SAFEST, Guess
from deminer._kernel.core.guessing.search cimport play_perfectly
from deminer._kernel.core.logic.knowledge cimport FLAG, Knowledge, in_rows, is_cleared
from deminer._kernel.core.memory cimport memory_of


cdef enum:
    UNUSUAL = -2  # The position is untouched, over, impossible or too hard to count.


@cython.final
cdef class Chooser(Adviser):
    cdef Buffer chances  # outside the workspace, which a search takes over

    def __dealloc__(self):
        free(self.chances.data)

    def choose(self, cells, int mines):
        cdef int width = self.known.width, move
        cdef const int8_t* shown = <int8_t*>memory_of(cells, self.known.height * width, False)
        cdef Guess guess = Guess(0, NAN, SAFEST)
        cdef double risk
        with nogil:
            move = self.move(shown, mines, &risk, &guess)
            if move != UNUSUAL and risk == 0:
                guess.win_chance = self.value_with_a_safe_cell()
        if move == UNUSUAL:
            return None
        win_chance = None if isnan(guess.win_chance) else guess.win_chance
        return (move // width, move % width), risk, shown[move] == FLAG, win_chance, guess.source

    def choose_many(self, const int8_t[:, :, ::1] cells, const int64_t[::1] mines,
                    int64_t[::1] moves, double[::1] risks):
        cdef Py_ssize_t index
        cdef Guess guess
        cdef int move
        with nogil:
            for index in range(cells.shape[0]):
                move = self.move(&cells[index, 0, 0], mines[index], &risks[index], &guess)
                moves[index] = max(move, -1)

    cdef double value_with_a_safe_cell(self) except -1 nogil:
        """The chance to win, or NaN if the endgame search does not reach it."""
        cdef Guess guess
        # Most positions are far past its limit, and need no second count to tell.
        if wide_to_double(self.counts.layouts) > 2.0 * self.search.effort.endgame_layouts:
            return NAN
        if self.can_search(EXACT) and play_perfectly(
            &self.search, &self.known, &self.counts, &guess
        ):
            return guess.win_chance
        return NAN

    cdef int move(self, const int8_t* cells, int mines, double* risk, Guess* guess) except -1 nogil:
        cdef Knowledge* known = &self.known
        cdef int count = known.height * known.width, move
        cdef double* chances
        if _has_exploded(cells, count) or self.take_up(cells, mines) != EXACT or not known.opened:
            return UNUSUAL
        if known.safe_count:
            risk[0] = 0
            return _first_safe(known, cells)
        if is_cleared(known):
            return UNUSUAL
        chances = <double*>reserve(&self.chances, count * sizeof(double))
        self.write_chances(cells, chances)
        self.decide(EXACT, guess)
        move = in_rows(known, guess.cell)
        risk[0] = chances[move]
        return move


cdef inline bint _has_exploded(const int8_t* cells, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t index
    cdef int8_t least = 0
    for index in range(count):
        least = min(least, cells[index])
    return least < FLAG


cdef int _first_safe(const Knowledge* known, const int8_t* cells) noexcept nogil:
    """In reading order, but with the flagged cells last."""
    cdef int count = known.height * known.width, first = 2 * count, index, cell
    for index in range(known.safe_count):
        cell = in_rows(known, known.safe[index])
        first = min(first, cell + count * (cells[cell] == FLAG))
    return first % count
