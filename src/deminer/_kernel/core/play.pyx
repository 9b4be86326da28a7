"""Plays whole games."""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.math cimport isnan
from libc.stdint cimport int32_t, int64_t, int8_t, uint8_t
from libc.stdlib cimport free, qsort
from libc.string cimport memcpy

from deminer._kernel.core.adviser cimport Adviser
from deminer._kernel.core.base.interrupt cimport Poller, check_interrupt
from deminer._kernel.core.base.workspace cimport Buffer, reserve, take
from deminer._kernel.core.boards.field cimport (
    Field, field_over, field_reset, field_reveal, field_slots
)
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
    USUAL_GUESSES = 4  # in a game


@cython.final
@cython.internal
cdef class Recording:
    """The clicks of some games, but for each game's first."""

    cdef Py_ssize_t count
    cdef Buffer clicks  # a row and a column for each, as int64
    cdef Buffer sources  # an int8 for each
    cdef Py_ssize_t size  # of a position, or 0 if those are not kept
    cdef bytearray positions  # the cells before each click. It is handed over, not copied
    cdef int8_t* cells  # its memory
    cdef Py_ssize_t room  # the positions that it has room for

    def __cinit__(self, Py_ssize_t size=0, Py_ssize_t expected=0):
        self.size, self.positions = size, bytearray()
        self.resize(expected)

    def __dealloc__(self):
        free(self.clicks.data)
        free(self.sources.data)

    cdef int resize(self, Py_ssize_t room) except -1 with gil:
        if self.size and room > PY_SSIZE_T_MAX // self.size:
            raise MemoryError
        PyByteArray_Resize(self.positions, room * self.size)
        self.cells, self.room = <int8_t*>PyByteArray_AS_STRING(self.positions), room
        return 0

    cdef int add(self, Player player, int cell, int source) except -1 nogil:
        """Note a click that is about to be made."""
        cdef const Knowledge* known = &player.known
        cdef Py_ssize_t last = self.count
        cdef int64_t* clicks = <int64_t*>reserve(&self.clicks, 2 * (last + 1) * sizeof(int64_t))
        cdef int8_t* sources = <int8_t*>reserve(&self.sources, last + 1)
        clicks[2 * last], clicks[2 * last + 1] = row_of(known, cell), col_of(known, cell)
        sources[last] = source
        if self.size:
            if last == self.room:
                self.resize(last + last // 2 + 1)
            write_position(&player.referee, self.cells + last * self.size)
            check_interrupt(&player.work.poller, self.size // 8)
        self.count += 1
        return 0


def add_positions(bytearray positions not None, const uint8_t[:, :, ::1] masks, first_click,
                  const int64_t[:, ::1] clicks, const int32_t[::1] counts):
    cdef int32_t height = masks.shape[1], width = masks.shape[2], row, col
    cdef Py_ssize_t size = height * width, held = len(positions), game, click, done = 0
    cdef Py_ssize_t slot_bytes = field_slots(height, width) * sizeof(int32_t)
    cdef Poller poller = Poller(0)
    cdef Field field
    row, col = first_click
    if clicks.shape[0] > (PY_SSIZE_T_MAX - held) // size:
        raise MemoryError
    PyByteArray_Resize(positions, held + clicks.shape[0] * size)
    cdef char* out = PyByteArray_AS_STRING(positions) + held
    scratch = bytearray(slot_bytes + 2 * size)
    cdef char* slots = PyByteArray_AS_STRING(scratch)
    cdef int8_t* cells = <int8_t*>slots + slot_bytes
    with nogil:
        field_over(&field, height, width, cells, <uint8_t*>cells + size, <int32_t*>slots)
        for game in range(masks.shape[0]):
            field_reset(&field, &masks[game, 0, 0], 0)  # The total serves only to tell a win.
            field_reveal(&field, row, col)
            for click in range(done, done + counts[game]):
                memcpy(out + click * size, cells, size)
                field_reveal(&field, clicks[click, 0], clicks[click, 1])
                check_interrupt(&poller, size // 8)
            done += counts[game]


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
        cdef int first = 0 if first_click is None else self.index(first_click)
        cdef const int8_t* position = NULL
        cdef Py_ssize_t game
        if cells is not None:
            position = &cells[0, 0]
        with nogil:
            load(&self.origin, position, 0, False)
            deduce_pairs(&self.origin)
            for game in range(masks.shape[0]):
                self.restart(&masks[game, 0, 0], position)
                endings[game] = self.play(first, &guess_counts[game], NULL, None)

    def record_many(self, const uint8_t[:, :, ::1] masks, first_click, bint guesses_only,
                    uint8_t[::1] endings, int32_t[::1] counts):
        cdef int first = self.index(first_click)
        cdef Py_ssize_t size = masks.shape[1] * masks.shape[2], game, before
        cdef Recording recording = Recording(size * guesses_only, USUAL_GUESSES * masks.shape[0])
        with nogil:
            load(&self.origin, NULL, 0, False)
            for game in range(masks.shape[0]):
                self.restart(&masks[game, 0, 0], NULL)
                if guesses_only:
                    endings[game] = self.play(first, &counts[game], NULL, recording)
                else:
                    before = recording.count
                    endings[game] = self.play_by_clicks(first, recording)
                    counts[game] = recording.count - before
        recording.resize(recording.count)
        return recording.positions, PyBytes_FromStringAndSize(
            <char*>recording.clicks.data, recording.count * 2 * sizeof(int64_t)
        )

    def trace(self, const uint8_t[:, ::1] mask, first_click):
        cdef Recording recording = Recording()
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

    cdef void restart(self, const uint8_t* mask, const int8_t* position) noexcept nogil:
        """Deal a game that goes on from `origin`, which knows this position, if there is one."""
        cdef int mines = deal(&self.referee, mask)
        if position != NULL:
            skip_to(&self.referee, position)
        copy(&self.known, &self.origin)
        self.known.mines_left += mines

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
        cdef int32_t* flood = self.origin.safe  # `origin` lends two of its empty lists.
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
