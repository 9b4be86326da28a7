"""Plays whole games."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.math cimport isnan
from libc.stdint cimport int32_t, int64_t, int8_t, uint8_t
from libc.stdlib cimport free, qsort
from libc.string cimport memcpy

from deminer._kernel.core.adviser cimport Adviser
from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.base.workspace cimport Buffer, reserve, take
from deminer._kernel.core.boards.playout cimport FULL, LOST, LOST_TO_FIFTY_FIFTY, WON
from deminer._kernel.core.boards.referee cimport deal, is_won, skip_to, write_position
from deminer._kernel.core.counting.inference cimport ESTIMATED, FOUND_SAFE, IMPOSSIBLE, infer
from deminer._kernel.core.guessing.fifty_fifties cimport is_in_fifty_fifty
from deminer._kernel.core.guessing.guess cimport Guess
from deminer._kernel.core.guessing.search cimport estimate_luck
from deminer._kernel.core.logic.deduce cimport deduce_pairs, deduce_singles
from deminer._kernel.core.logic.knowledge cimport (
    OPEN, Knowledge, allocate, col_of, copy, deallocate, load, number_on, row_of
)


cdef enum:
    PROVED = -1  # in place of a guess's source


@cython.final
@cython.internal
cdef class Recording:
    """The clicks of some games, but for each game's first."""

    cdef Py_ssize_t count
    cdef Buffer clicks  # a row and a column for each, as int64
    cdef Buffer sources  # an int8 for each
    cdef Buffer positions  # the cells before each, if it `has_positions`
    cdef bint has_positions

    def __cinit__(self, bint has_positions):
        self.has_positions = has_positions

    def __dealloc__(self):
        free(self.clicks.data)
        free(self.sources.data)
        free(self.positions.data)

    cdef int add(self, Player player, int cell, int source) except -1 nogil:
        """Note a click that is about to be made."""
        cdef const Knowledge* known = &player.known
        cdef size_t size = known.height * known.width, last = self.count
        cdef int64_t* clicks = <int64_t*>reserve(&self.clicks, 2 * (last + 1) * sizeof(int64_t))
        cdef int8_t* sources = <int8_t*>reserve(&self.sources, last + 1)
        cdef int8_t* positions
        clicks[2 * last], clicks[2 * last + 1] = row_of(known, cell), col_of(known, cell)
        sources[last] = source
        if self.has_positions:
            positions = <int8_t*>reserve(&self.positions, (last + 1) * size)
            write_position(&player.referee, positions + last * size)
            check_interrupt(&player.work.poller, size // 8)
        self.count += 1
        return 0


cdef int _ascending(const void* first, const void* second) noexcept nogil:
    return (<const int32_t*>first)[0] - (<const int32_t*>second)[0]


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
                endings[game] = self.play(first, &guess_counts[game], NULL, None)

    def record_many(self, const uint8_t[:, :, ::1] masks, first_click, bint guesses_only,
                    uint8_t[::1] endings, int32_t[::1] counts):
        cdef Recording recording = Recording(True)
        cdef int first = self.index(first_click)
        cdef Py_ssize_t size = masks.shape[1] * masks.shape[2], game, before
        with nogil:
            for game in range(masks.shape[0]):
                self.start(&masks[game, 0, 0])
                if guesses_only:
                    endings[game] = self.play(first, &counts[game], NULL, recording)
                else:
                    before = recording.count
                    endings[game] = self.play_by_clicks(first, recording)
                    counts[game] = recording.count - before
        return (
            PyBytes_FromStringAndSize(<char*>recording.positions.data, recording.count * size),
            PyBytes_FromStringAndSize(
                <char*>recording.clicks.data, recording.count * 2 * sizeof(int64_t)
            ),
        )

    def trace(self, const uint8_t[:, ::1] mask, first_click):
        cdef Recording recording = Recording(False)
        cdef int first = self.index(first_click), ending
        cdef Py_ssize_t index
        with nogil:
            self.start(&mask[0, 0])
            ending = self.play_by_clicks(first, recording)
        cdef const int64_t* clicks = <int64_t*>recording.clicks.data
        cdef const int8_t* sources = <int8_t*>recording.sources.data
        moves, guesses = [self.coordinates(first)], {}
        for index in range(recording.count):
            cell = clicks[2 * index], clicks[2 * index + 1]
            moves.append(cell)
            if sources[index] != PROVED:
                guesses[cell] = sources[index]
        return ending == WON, moves, guesses

    def score_many(self, const uint8_t[:, :, ::1] masks, first_click, double[::1] scores):
        cdef int first = self.index(first_click)
        cdef int32_t guess_count
        cdef Py_ssize_t game
        with nogil:
            for game in range(masks.shape[0]):
                self.start(&masks[game, 0, 0])
                scores[game] = 0
                if self.play(first, &guess_count, &scores[game], None) == WON:
                    scores[game] += 1

    cdef int play(
        self, int first, int32_t* guess_count, double* score, Recording recording
    ) except -1 nogil:
        """Play on from `known`, and return the game's GameResult. A `recording` gets the guesses.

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
            if recording is not None:
                recording.add(self, guess.cell, guess.source)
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

    cdef int play_by_clicks(self, int first, Recording recording) except -1 nogil:
        """The same game as a player would click it: a 0 floods, and easy proofs come first.

        Cells that are proved together are clicked in reading order. It returns WON or LOST.
        """
        cdef Knowledge* known = &self.known
        cdef int32_t* flood = self.origin.safe  # `origin` is idle, and lends two lists.
        cdef int32_t* waiting = self.origin.changed
        cdef Guess guess
        cdef int outcome, count, index
        cdef bint alive = self.click_and_flood(first, flood)
        while alive and not is_won(&self.referee):
            outcome = self.prove_easiest()
            count, known.safe_count = known.safe_count, 0
            memcpy(waiting, known.safe, count * sizeof(int32_t))
            qsort(waiting, count, sizeof(int32_t), _ascending)
            for index in range(count):
                if known.state[waiting[index]] != OPEN:
                    recording.add(self, waiting[index], PROVED)
                    self.click_and_flood(waiting[index], flood)
            if not count:
                self.check_unfinished(outcome != IMPOSSIBLE)
                self.decide(outcome, &guess)
                recording.add(self, guess.cell, guess.source)
                alive = self.click_and_flood(guess.cell, flood)
        return WON if alive else LOST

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
