"""Plays a position out after each of several guesses, on the same layouts."""

from libc.math cimport NAN, isnan
from libc.stdint cimport int64_t, int8_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from deminer._kernel.core.adviser cimport Adviser
from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.base.rng cimport scramble
from deminer._kernel.core.boards.playout cimport FULL
from deminer._kernel.core.boards.referee cimport deal, is_won, skip_to, write_position
from deminer._kernel.core.counting.inference cimport ESTIMATED
from deminer._kernel.core.guessing.guess cimport Guess
from deminer._kernel.core.guessing.search cimport estimate_luck
from deminer._kernel.core.logic.deduce cimport deduce_pairs
from deminer._kernel.core.logic.knowledge cimport (
    Knowledge, allocate, copy, deallocate, from_rows, load, number_on
)


cdef enum:
    CACHED_GUESSES = 1 << 15
    MOST_CLICKS = 64
    ON_A_MINE = 9  # in `luck`


cdef struct CachedGuess:
    uint64_t key  # of the position
    int cell
    double win_chance  # NaN unless the endgame is solved
    double luck[10]  # of each number that the cell may show, and of a mine


cdef class Rollouts(Adviser):
    """Plays on by the strategy that it is equipped with. It belongs to one thread.

    Lines often meet again on a layout, and layouts share their first guesses, so each guess is
    cached. That changes no score, since a guess depends on the position alone.
    """

    cdef Knowledge origin
    cdef int mines
    cdef CachedGuess* cache
    cdef uint64_t* shown  # the position in rows, padded to whole words
    cdef int words

    def __cinit__(self, int height, int width, double budget=1.0):
        allocate(&self.origin, height, width)
        self.words = (height * width + 7) // 8
        self.shown = <uint64_t*>calloc(self.words, sizeof(uint64_t))
        self.cache = <CachedGuess*>calloc(CACHED_GUESSES, sizeof(CachedGuess))
        if self.shown == NULL or self.cache == NULL:
            raise MemoryError

    def __dealloc__(self):
        deallocate(&self.origin)
        free(self.shown)
        free(self.cache)

    def score(self, const int8_t[:, ::1] cells, int mines, const int64_t[::1] clicks,
              const uint8_t[:, :, ::1] masks, double[:, ::1] scores):
        """Fill in a score for each mask and click. The position must have no safe cell.

        A score is 1 for a win, or the exact value of a solved endgame, less the luck of each
        guess. Over all the position's layouts, its mean is the share of them that is won.
        """
        cdef CachedGuess firsts[MOST_CLICKS]
        cdef Py_ssize_t layout, index
        if clicks.shape[0] > MOST_CLICKS:
            raise ValueError(f"at most {MOST_CLICKS} guesses can be compared")
        self.mines = mines
        with nogil:
            for index in range(clicks.shape[0]):
                firsts[index].cell = from_rows(&self.known, clicks[index])
                firsts[index].win_chance = NAN
                self.weigh_luck(self.take_up(&cells[0, 0], mines), &firsts[index])
            load(&self.origin, &cells[0, 0], mines, False)
            deduce_pairs(&self.origin)
            for layout in range(masks.shape[0]):
                for index in range(clicks.shape[0]):
                    check_interrupt(&self.work.poller, 8 * self.known.size)
                    deal(&self.referee, &masks[layout, 0, 0])
                    skip_to(&self.referee, &cells[0, 0])
                    copy(&self.known, &self.origin)
                    self.play_on(&firsts[index], &scores[layout, index])

    cdef int play_on(self, const CachedGuess* guess, double* score) except -1 nogil:
        cdef int outcome
        score[0] = 0
        while isnan(guess.win_chance):
            if not self.click(guess.cell):
                score[0] -= guess.luck[ON_A_MINE]
                return 0
            score[0] -= guess.luck[number_on(&self.known, guess.cell)]
            outcome = self.open_until_stuck()
            if is_won(&self.referee):
                score[0] += 1
                return 0
            guess = self.next_guess(outcome)
        score[0] += guess.win_chance
        return 0

    cdef int open_until_stuck(self) except -1 nogil:
        """Leave the position in `shown`. As in a game, an estimate depends on that alone."""
        cdef int outcome
        while True:
            outcome = self.open_all_safe(FULL)
            write_position(&self.referee, <int8_t*>self.shown)
            if outcome == ESTIMATED:
                outcome = self.take_up(<int8_t*>self.shown, self.mines)
            if is_won(&self.referee) or not self.known.safe_count:
                return outcome

    cdef CachedGuess* next_guess(self, int outcome) except NULL nogil:
        cdef uint64_t key = self.mines
        cdef Guess guess
        cdef int index
        for index in range(self.words):
            key = scramble(key + self.shown[index])
        cdef CachedGuess* entry = &self.cache[key % CACHED_GUESSES]
        if entry.key != key:
            self.decide(outcome, &guess)
            entry.cell, entry.win_chance = guess.cell, guess.win_chance
            if isnan(guess.win_chance):
                self.weigh_luck(outcome, entry)
            entry.key = key
        return entry

    cdef int weigh_luck(self, int outcome, CachedGuess* guess) except -1 nogil:
        memset(guess.luck, 0, sizeof(guess.luck))
        if self.can_search(outcome):
            estimate_luck(&self.search, &self.known, &self.counts, guess.cell, guess.luck)
        return 0
