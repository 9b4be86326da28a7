"""Plays games with the networks as they stand, and turns them into lessons.

A value lesson is a position that the search would score, with a better estimate of its worth:
for a position with safe cells, the value of where they lead on the real board, and for one with
none, a step of lookahead. A policy lesson is a set of candidates with their lookahead values.
"""

from libc.math cimport exp
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from deminer._core.count cimport Census
from deminer._core.deduce cimport deduce_pairs
from deminer._core.endgame cimport solve_endgame
from deminer._core.forced cimport find_forced_guess
from deminer._core.guess cimport Guess
from deminer._core.knowledge cimport (
    MINED, SAFE, Knowledge, allocate, cell_at, copy, deallocate, is_cleared, load, open_cell,
    show_number,
)
from deminer._core.network cimport FIGURES, Networks, Traits
from deminer._core.number cimport wide_to_double
from deminer._core.search cimport (
    MOST_CANDIDATES, Candidate, Effort, Search, begin, guess_value, leaf_value, position_value,
    shortlist,
)
from deminer._core.sketch cimport Sketch, sketch_position
from deminer._core.solver cimport Solver
from deminer._core.survey cimport EXACT, open_all_safe, recount, survey

from learner cimport Lessons


cdef enum:
    WIDTH = 4  # candidates taken by merit
    STRAYS = 2  # and at random, so that the networks also learn what is bad
    SOLVED_LAYOUTS = 100
    SOLVED_WORK = 10_000


cdef class SelfPlay(Solver):
    cdef Knowledge root
    cdef Search search
    cdef Lessons values, policies
    cdef uint64_t random

    def __cinit__(self, int height, int width):
        allocate(&self.root, height, width)

    def __dealloc__(self):
        deallocate(&self.root)

    def play(self, const uint8_t[:, :, ::1] masks, first_click, const float[::1] weights,
             Effort effort, Lessons values, Lessons policies, uint64_t seed):
        """Play the boards, add their lessons, and return the number won."""
        cdef int first = cell_at(&self.known, first_click[0], first_click[1]), game, wins = 0
        self.search.work = &self.work
        self.search.networks = <const Networks*>&weights[0]
        self.search.effort = effort
        self.values, self.policies, self.random = values, policies, seed | 1
        with nogil:
            for game in range(masks.shape[0]):
                load(&self.known, NULL, self.set_board(&masks[game, 0, 0]), False)
                wins += self.play_one(first)
        return wins

    cdef int play_one(self, int cell) except -1 nogil:
        cdef Knowledge* known = &self.known
        cdef Candidate tried[MOST_CANDIDATES]
        cdef int count, index
        while open_cell(known, cell):
            if not self.advance():
                return is_cleared(known)
            count = self.weigh_candidates(tried)
            cell = tried[0].cell
            if tried[0].value >= 0:
                self.teach_value(tried[0].value)
            copy(&self.root, known)
            for index in range(count):
                if self.numbers[tried[index].cell] < MINED:
                    self.teach_child(tried[index].cell)
                    copy(known, &self.root)
            known.numbers = self.numbers
        return False

    cdef int advance(self) except -1 nogil:
        """Open every safe cell. False if that leaves nothing to search."""
        self.known.numbers = self.numbers
        if open_all_safe(&self.known, &self.work, &self.census) != EXACT:
            return False
        return not is_cleared(&self.known) and self.settle(EXACT)

    cdef int settle(self, int outcome) except -1 nogil:
        cdef const uint8_t* numbers = self.known.numbers
        self.known.numbers = NULL
        deduce_pairs(&self.known)
        if outcome != EXACT or recount(&self.known, &self.work, &self.census) != EXACT:
            return False
        self.known.numbers = numbers
        begin(&self.search, &self.known)
        return True

    cdef int weigh_candidates(self, Candidate* tried) except -1 nogil:
        """Fill in some candidates with their values, the best first, and return how many."""
        cdef Knowledge* known = &self.known
        cdef Census* census = &self.census
        cdef Sketch* sketch = self.search.sketch
        cdef Traits traits[MOST_CANDIDATES]
        cdef float figures[FIGURES]
        cdef float shares[MOST_CANDIDATES]
        cdef Guess guess
        cdef int count, index, place, best = 0
        cdef double total = 0
        if wide_to_double(census.layouts) < SOLVED_LAYOUTS:
            if solve_endgame(known, &self.work, census, True, SOLVED_WORK, &guess):
                tried[0] = Candidate(guess.cell, guess.risk, 0, guess.win_chance)
                return 1
        if find_forced_guess(known, &self.work, census, &guess):
            tried[0].cell = guess.cell
            tried[0].value = guess_value(&self.search, known, census, guess.cell, 0, -1)
            return 1

        count = shortlist(&self.search, known, census, MOST_CANDIDATES, 100, tried)
        for index in range(WIDTH, min(count, WIDTH + STRAYS)):
            place = index + min(self.below(count - index), self.below(count - index))
            tried[index], tried[place] = tried[place], tried[index]
        count = min(count, WIDTH + STRAYS)
        memcpy(figures, sketch.figures, sizeof(figures))
        for index in range(count):
            for place in range(sketch.count):
                if sketch.cells[place] == tried[index].cell:
                    traits[index] = sketch.traits[place]
        for index in range(count):
            tried[index].value = guess_value(&self.search, known, census, tried[index].cell, 0, 0)
            if tried[index].value > tried[best].value:
                best = index
        if count > 1 and tried[best].value > 0:
            for index in range(count):
                shares[index] = exp(100 * (tried[index].value / tried[best].value - 1))
                total += shares[index]
            for index in range(count):
                shares[index] /= total
            self.policies.add(traits, count, figures, shares, count)
        tried[0], tried[best] = tried[best], tried[0]
        return count

    cdef int teach_child(self, int cell) except -1 nogil:
        cdef Knowledge* known = &self.known
        cdef Sketch* sketch
        cdef double value
        known.numbers = NULL
        show_number(known, cell, self.numbers[cell])
        deduce_pairs(known)
        while known.safe_count and self.below(4) == 0:  # as a deeper search would
            cell = known.safe[self.below(known.safe_count)]
            if known.state[cell] == SAFE:
                show_number(known, cell, self.numbers[cell])
                deduce_pairs(known)
        if not self.settle(survey(known, &self.work, &self.census)) or known.undecided == 0:
            return 0

        sketch = self.search.sketch
        sketch_position(sketch, known, &self.census, 0)
        if not sketch.useful_safe:
            value = position_value(&self.search, known, &self.census, 0)
            return self.teach_value(value) if value >= 0 else 0

        self.teach_value(1)
        known.numbers = self.numbers
        for cell in range(known.safe_count):
            if known.state[known.safe[cell]] == SAFE:
                open_cell(known, known.safe[cell])
        known.safe_count = 0
        if self.advance():
            if wide_to_double(self.census.layouts) < self.search.effort.inner_layouts:
                value = position_value(&self.search, known, &self.census, 0)
            else:
                value = -1
            if value < 0:
                value = leaf_value(&self.search, known, &self.census, 0)
            self.values.set_last_target(value)
        return 0

    cdef int teach_value(self, float value) except -1 nogil:
        cdef Sketch* sketch = self.search.sketch
        sketch_position(sketch, &self.known, &self.census, 0)
        self.values.add(sketch.traits, sketch.count, sketch.figures, &value, 1)
        return 0

    cdef int below(self, int bound) noexcept nogil:
        self.random *= 0xd1342543de82ef95ULL
        return ((self.random >> 32) * bound) >> 32
