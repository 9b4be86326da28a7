"""Plays whole games."""

from libc.math cimport isnan
from libc.stdint cimport int8_t, int32_t, uint8_t

from deminer._core.deduce cimport deduce_pairs, deduce_singles
from deminer._core.guess cimport Guess, safest_cell
from deminer._core.knowledge cimport (
    MINED, OPEN, SAFE, UNDECIDED, Knowledge, allocate, cell_at, col_of, copy, deallocate,
    is_cleared, load, open_cell, row_of, store,
)
from deminer._core.network cimport Networks
from deminer._core.pulse cimport beat
from deminer._core.search cimport Effort, Search, choose
from deminer._core.solver cimport Solver
from deminer._core.survey cimport ESTIMATED, EXACT, OPENED, open_all_safe, recount, survey
from deminer._core.workspace cimport take


cdef class Player(Solver):
    """Plays on boards of one shape. It belongs to one thread."""

    cdef Knowledge start
    cdef Search search
    cdef const float[::1] weights

    def __cinit__(self, int height, int width):
        allocate(&self.start, height, width)

    def look_ahead(self, const float[::1] weights, Effort effort):
        if weights.shape[0] * sizeof(float) != sizeof(Networks):
            raise ValueError("these weights are not those of this version's networks")
        self.weights = weights
        self.search.work = &self.work
        self.search.networks = <const Networks*>&weights[0]
        self.search.effort = effort

    def __dealloc__(self):
        deallocate(&self.start)

    def guess(self, const int8_t[:, ::1] cells, int mines):
        cdef Guess guess
        with nogil:
            self.known.numbers = NULL
            load(&self.known, &cells[0, 0], mines, False)
            self.choose(survey(&self.known, &self.work, &self.census), &guess)
        win_chance = None if isnan(guess.win_chance) else guess.win_chance
        return self.coordinates(guess.cell), guess.risk, win_chance

    def play_many(self, const uint8_t[:, :, ::1] masks, first_click, const int8_t[:, ::1] cells,
                  uint8_t[::1] won, int32_t[::1] guess_counts):
        cdef int first = 0 if first_click is None else self.index(first_click), mines
        cdef const int8_t* position = NULL
        cdef Py_ssize_t game
        if cells is not None:
            position = &cells[0, 0]
        with nogil:
            load(&self.start, position, 0, False)
            deduce_pairs(&self.start)
            for game in range(masks.shape[0]):
                mines = self.set_board(&masks[game, 0, 0])
                copy(&self.known, &self.start)
                self.known.mines_left += mines
                won[game] = self.play(first, &guess_counts[game])

    def trace(self, const uint8_t[:, ::1] mask, first_click):
        cdef Knowledge* known = &self.known
        cdef Guess guess
        cdef int outcome, cell
        load(known, NULL, self.set_board(&mask[0, 0]), False)
        moves, guesses, waiting = [], [], [self.index(first_click)]
        while True:
            for cell in waiting:
                if known.state[cell] != OPEN:
                    moves.append(self.coordinates(cell))
                    if not self.click(cell):
                        return False, moves, guesses
            with nogil:
                outcome = self.prove_easiest()
            if known.safe_count:
                waiting = sorted([known.safe[cell] for cell in range(known.safe_count)])
                known.safe_count = 0
            elif is_cleared(known):
                return True, moves, guesses
            else:
                with nogil:
                    self.choose(outcome, &guess)
                waiting = [guess.cell]
                guesses.append(self.coordinates(guess.cell))

    cdef int play(self, int first, int32_t* guess_count) except -1 nogil:
        """Play on from `known`, and return whether the game is won."""
        cdef Knowledge* known = &self.known
        cdef Guess guess
        cdef int outcome, index
        guess_count[0] = 0
        beat(&self.work.pulse, 8 * known.size)
        for index in range(known.safe_count):
            open_cell(known, known.safe[index])
        known.safe_count = 0
        if first and known.state[first] != OPEN and not open_cell(known, first):
            return False
        while True:
            outcome = open_all_safe(known, &self.work, &self.census)
            if is_cleared(known):
                return True
            if outcome == ESTIMATED:
                outcome = self.survey_afresh()
            if outcome != OPENED:
                self.choose(outcome, &guess)
                guess_count[0] += 1
                if not open_cell(known, guess.cell):
                    return False

    cdef int choose(self, int outcome, Guess* guess) except -1 nogil:
        """Guess, after a survey that found no safe cell."""
        cdef Knowledge* known = &self.known
        cdef const uint8_t* numbers = known.numbers
        known.numbers = NULL
        deduce_pairs(known)
        if self.search.networks != NULL and outcome == EXACT:
            outcome = recount(known, &self.work, &self.census)
        if self.search.networks != NULL and outcome == EXACT:
            self.work.work_left = self.work.allowance
            choose(&self.search, known, &self.census, guess)
        else:
            guess[0] = safest_cell(known, &self.census)
        known.numbers = numbers
        return 0

    cdef int survey_afresh(self) except -1 nogil:
        """Forget what earlier positions proved: an estimate must depend on this one alone."""
        cdef Knowledge* known = &self.known
        cdef int8_t* cells = <int8_t*>take(&self.work, known.size)
        load(known, cells, store(known, cells), False)
        return survey(known, &self.work, &self.census)

    cdef int prove_easiest(self) except -1 nogil:
        """List as safe all that the easiest sort of logic proves, if any sort proves a cell."""
        cdef Knowledge* known = &self.known
        cdef int outcome = OPENED
        known.numbers = NULL
        beat(&self.work.pulse, 64 * known.changed_count)
        deduce_singles(known)
        if not known.safe_count:
            deduce_pairs(known)
        if not known.safe_count and not is_cleared(known):
            outcome = survey(known, &self.work, &self.census)
        if not known.safe_count and outcome == ESTIMATED:
            outcome = self.survey_afresh()
        return outcome

    cdef bint click(self, int cell) noexcept:
        """Open a cell as a game does, flood and all."""
        cdef Knowledge* known = &self.known
        cdef int32_t* flood = self.start.safe
        cdef int waiting = 1, direction, other
        if self.numbers[cell] >= MINED:
            return False
        known.numbers = self.numbers
        open_cell(known, cell)
        flood[0] = cell
        while waiting:
            waiting -= 1
            cell = flood[waiting]
            for direction in range(8 if self.numbers[cell] == 0 else 0):
                other = cell + known.steps[direction]
                if known.state[other] in (UNDECIDED, SAFE):
                    open_cell(known, other)
                    flood[waiting] = other
                    waiting += 1
        return True

    cdef int index(self, cell) except -1:
        return cell_at(&self.known, cell[0], cell[1])

    cdef tuple coordinates(self, int cell):
        return row_of(&self.known, cell), col_of(&self.known, cell)
