"""Plays whole games."""

from libc.math cimport isnan
from libc.stdint cimport int32_t, int8_t, uint8_t

from deminer._kernel.core.adviser cimport Adviser
from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.base.workspace cimport take
from deminer._kernel.core.boards.playout cimport FULL, LOST, LOST_TO_FIFTY_FIFTY, WON
from deminer._kernel.core.boards.referee cimport deal, is_won, skip_to, write_position
from deminer._kernel.core.counting.inference cimport ESTIMATED, FOUND_SAFE, IMPOSSIBLE, infer
from deminer._kernel.core.guessing.fifty_fifties cimport is_in_fifty_fifty
from deminer._kernel.core.guessing.guess cimport Guess
from deminer._kernel.core.guessing.search cimport estimate_luck
from deminer._kernel.core.logic.deduce cimport deduce_pairs, deduce_singles
from deminer._kernel.core.logic.knowledge cimport (
    OPEN, Knowledge, allocate, copy, deallocate, load, number_on
)


cdef class Player(Adviser):
    """Plays on boards of one shape. It belongs to one thread."""

    cdef Knowledge origin  # what every game of a stack starts from

    def __cinit__(self, int height, int width, double budget=1.0):
        allocate(&self.origin, height, width)

    def __dealloc__(self):
        deallocate(&self.origin)

    def play_many(self, const uint8_t[:, :, ::1] masks, first_click, const int8_t[:, ::1] cells,
                  uint8_t[::1] endings, int32_t[::1] guess_counts):
        cdef int first = 0 if first_click is None else self.index(first_click), mines
        cdef const int8_t* position = NULL
        cdef Py_ssize_t game
        if cells is not None:
            position = &cells[0, 0]
        with nogil:
            load(&self.origin, position, 0, False)
            deduce_pairs(&self.origin)
            for game in range(masks.shape[0]):
                mines = deal(&self.referee, &masks[game, 0, 0])
                if position != NULL:
                    skip_to(&self.referee, position)
                copy(&self.known, &self.origin)
                self.known.mines_left += mines
                endings[game] = self.play(first, &guess_counts[game], NULL)

    def trace(self, const uint8_t[:, ::1] mask, first_click):
        cdef Knowledge* known = &self.known
        cdef Guess guess
        cdef int outcome, cell
        self.start(&mask[0, 0])
        moves, guesses, waiting = [], {}, [self.index(first_click)]
        while True:
            for cell in waiting:
                if known.state[cell] != OPEN:
                    moves.append(self.coordinates(cell))
                    if not self.click_and_flood(cell, self.origin.safe):
                        return False, moves, guesses
            if is_won(&self.referee):
                return True, moves, guesses
            with nogil:
                outcome = self.prove_easiest()
            if known.safe_count:
                waiting = sorted([known.safe[cell] for cell in range(known.safe_count)])
                known.safe_count = 0
            else:
                with nogil:
                    self.check_unfinished(outcome != IMPOSSIBLE)
                    self.decide(outcome, &guess)
                waiting = [guess.cell]
                guesses[self.coordinates(guess.cell)] = guess.source

    def score_many(self, const uint8_t[:, :, ::1] masks, first_click, double[::1] scores):
        cdef int first = self.index(first_click)
        cdef int32_t guess_count
        cdef Py_ssize_t game
        with nogil:
            for game in range(masks.shape[0]):
                self.start(&masks[game, 0, 0])
                scores[game] = 0
                if self.play(first, &guess_count, &scores[game]) == WON:
                    scores[game] += 1

    cdef int play(self, int first, int32_t* guess_count, double* score) except -1 nogil:
        """Play on from `known`, and return the game's GameResult.

        With a `score`, stop at a solved endgame and add its exact value instead, and take off the
        luck of each guess. That keeps the mean, and removes most of the variance.
        """
        cdef Knowledge* known = &self.known
        cdef Guess guess
        cdef double luck[10]
        cdef int outcome
        cdef bint judged, survived, forced
        guess_count[0] = 0
        check_interrupt(&self.work.poller, 8 * known.size)
        self.open_proved()
        if first and known.state[first] != OPEN and not self.click(first):
            return LOST
        while True:
            outcome = self.open_all_safe(FULL)
            if is_won(&self.referee):
                return WON
            if outcome == ESTIMATED:
                outcome = self.infer_afresh()
            if known.safe_count:
                continue
            self.decide(outcome, &guess)
            guess_count[0] += 1
            if score != NULL and not isnan(guess.win_chance):
                score[0] += guess.win_chance
                return LOST
            judged = score != NULL and self.can_search(outcome) and estimate_luck(
                &self.search, known, &self.counts, guess.cell, luck
            )
            survived = self.click(guess.cell)
            if judged:
                score[0] -= luck[number_on(known, guess.cell) if survived else 9]
            if not survived:
                forced = is_in_fifty_fifty(known, &self.work, &self.counts, guess.cell)
                return LOST_TO_FIFTY_FIFTY if forced else LOST

    cdef int infer_afresh(self) except -1 nogil:
        """Forget what earlier positions proved: an estimate must depend on this one alone."""
        cdef Knowledge* known = &self.known
        cdef int8_t* cells = <int8_t*>take(&self.work, known.size)
        cdef int safe = known.opened + self.referee.safe_left
        write_position(&self.referee, cells)
        load(known, cells, known.height * known.width - safe, False)
        return infer(known, &self.work, &self.counts)

    cdef int prove_easiest(self) except -1 nogil:
        """List as safe all that the easiest sort of logic proves, if any sort proves a cell."""
        cdef Knowledge* known = &self.known
        cdef int outcome = FOUND_SAFE
        check_interrupt(&self.work.poller, 64 * known.changed_count)
        deduce_singles(known)
        if not known.safe_count:
            deduce_pairs(known)
        if not known.safe_count:
            outcome = infer(known, &self.work, &self.counts)
        if not known.safe_count and outcome == ESTIMATED:
            outcome = self.infer_afresh()
        return outcome
