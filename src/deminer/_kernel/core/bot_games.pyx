"""Referees many games at once for a bot, which sees their positions and sends its clicks."""

cimport cython
from libc.stdint cimport int32_t, int64_t, int8_t, uint8_t
from libc.string cimport memcpy, memset

from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.base.workspace cimport Workspace, free_workspace, release_all, take
from deminer._kernel.core.boards.playout cimport LOST, LOST_TO_FIFTY_FIFTY, PAIRS, WON, Playout
from deminer._kernel.core.boards.referee cimport deal, is_won, skip_to, write_position
from deminer._kernel.core.counting.inference cimport IMPOSSIBLE, infer, infer_until_safe
from deminer._kernel.core.guessing.fifty_fifties cimport is_in_fifty_fifty
from deminer._kernel.core.logic.deduce cimport deduce_pairs
from deminer._kernel.core.logic.knowledge cimport (
    OPEN, SAFE, UNDECIDED, Knowledge, branch, cell_at, copy, from_rows, load, prove_safe
)


cdef enum:
    GOING = 3  # in place of a GameResult


cdef struct Seat:  # a game in play
    Py_ssize_t game
    # Just what one or two clues prove. `analyse` counts from the same, so the chances are its own
    # to the last bit, and a bot breaks ties as it would alone.
    Knowledge known
    uint8_t* inferred  # the cells' states after the last inference
    bint is_inferred  # whether that was of this very position
    uint8_t* numbers  # the referee's
    int safe_left


@cython.final
cdef class BotGames(Playout):
    """Plays a stack of boards, a few at a time. It belongs to one thread."""

    cdef Workspace room  # holds the seats
    cdef Seat* seats
    cdef int32_t* flood
    cdef Py_ssize_t taken, dealt  # seats, and games
    cdef int first  # the first click, or 0
    cdef bint guesses_only
    cdef const uint8_t[:, :, ::1] masks
    cdef const int8_t[:, ::1] start_cells
    cdef const int8_t* position  # in those, or NULL
    cdef uint8_t[::1] endings, forfeits
    cdef int32_t[::1] guess_counts

    def __dealloc__(self):
        free_workspace(&self.room)

    def set_up(self, const uint8_t[:, :, ::1] masks, first_click, const int8_t[:, ::1] cells,
               Py_ssize_t seats, bint guesses_only, uint8_t[::1] endings,
               int32_t[::1] guess_counts, uint8_t[::1] forfeits):
        cdef Seat* seat
        cdef Py_ssize_t place
        self.masks, self.start_cells, self.guesses_only = masks, cells, guesses_only
        self.endings, self.guess_counts, self.forfeits = endings, guess_counts, forfeits
        self.position, self.first, self.taken, self.dealt = NULL, 0, 0, 0
        if cells is not None:
            self.position = &cells[0, 0]
        if first_click is not None:
            self.first = cell_at(&self.known, first_click[0], first_click[1])
        release_all(&self.room)
        self.flood = <int32_t*>take(&self.room, self.known.size * sizeof(int32_t))
        self.seats = <Seat*>take(&self.room, seats * sizeof(Seat))
        for place in range(seats):
            seat = &self.seats[place]
            seat.game = -1
            branch(&seat.known, &self.known, &self.room)
            seat.inferred = <uint8_t*>take(&self.room, self.known.size)
            seat.numbers = <uint8_t*>take(&self.room, self.known.size)
        self.taken = seats

    def turn(self, const int64_t[:, ::1] clicks, int64_t[::1] games, int8_t[:, :, ::1] cells,
             double[:, :, ::1] chances):
        cdef Py_ssize_t row, waiting = 0
        cdef bint wants_chances = chances is not None, going
        cdef double* risks = NULL
        cdef Seat seat
        with nogil:
            for row in range(self.taken):
                seat = self.seats[row]
                self.referee.numbers = seat.numbers
                if wants_chances:
                    risks = &chances[waiting, 0, 0]
                going = seat.game >= 0 and self.goes_on(
                    &seat, self.answer(&seat, &clicks[row, 0], clicks.shape[1])
                )
                while not going and self.dealt < self.masks.shape[0]:
                    going = self.goes_on(&seat, self.begin(&seat))
                if going:
                    self.show(&seat, &cells[waiting, 0, 0], risks)
                    games[waiting], self.seats[waiting] = seat.game, seat
                    waiting += 1
        self.taken = waiting
        return waiting

    cdef int begin(self, Seat* seat) except -1 nogil:
        """Deal the next board, and make its first click."""
        seat.game, seat.is_inferred = self.dealt, False
        self.dealt += 1
        self.guess_counts[seat.game] = self.forfeits[seat.game] = 0
        memset(seat.inferred, UNDECIDED, self.known.size)
        load(&self.known, self.position, deal(&self.referee, &self.masks[seat.game, 0, 0]), False)
        if self.position != NULL:
            skip_to(&self.referee, self.position)
        if self.first and self.known.state[self.first] != OPEN and not self.open(self.first):
            return LOST
        return GOING

    cdef int answer(self, Seat* seat, const int64_t* clicks, Py_ssize_t count) except -1 nogil:
        """Make a bot's clicks, which are indices in rows. A negative one forfeits the game."""
        cdef Knowledge* known = &self.known
        cdef Py_ssize_t index
        cdef int cell
        cdef bint forfeited = True
        copy(known, &seat.known)
        self.referee.safe_left = seat.safe_left
        for index in range(count):
            if clicks[index] < 0:
                forfeited = True
                break
            cell = from_rows(known, clicks[index])
            if known.state[cell] == OPEN:
                continue
            self.guess_counts[seat.game] += self.is_guess(seat, cell)
            if not self.open(cell):
                return LOST_TO_FIFTY_FIFTY if self.was_forced(cell) else LOST
            if is_won(&self.referee):
                return WON
            forfeited = seat.is_inferred = False
        self.forfeits[seat.game] = forfeited
        return <int>LOST if forfeited else <int>GOING

    cdef int goes_on(self, Seat* seat, int ending) except -1 nogil:
        """Do the engine's part of a turn, and record the game if it is over."""
        check_interrupt(&self.work.poller, 4 * self.known.size)
        if ending == GOING and self.guesses_only:
            self.open_certain(seat)
        if ending == GOING and not is_won(&self.referee):
            return True
        self.endings[seat.game] = <int>WON if ending == GOING else ending
        return False

    cdef int open_certain(self, Seat* seat) except -1 nogil:
        """Open every safe cell. If the game goes on, `counts` is that of its position."""
        cdef Knowledge* known = &self.known
        cdef int outcome, index, count
        while True:
            self.open_all_safe(PAIRS)
            if is_won(&self.referee):
                return 0
            copy(&seat.known, known)
            outcome = infer_until_safe(known, &self.work, &self.counts)
            if outcome == IMPOSSIBLE or not known.safe_count:
                seat.is_inferred = True
                return self.check_unfinished(outcome != IMPOSSIBLE)
            count = known.safe_count
            copy(known, &seat.known)  # It forgets the mines, and leaves the list as it is.
            for index in range(count):
                prove_safe(known, known.safe[index])

    cdef int show(self, Seat* seat, int8_t* cells, double* chances) except -1 nogil:
        """Write the position, and its chances if they are wanted, and save the game in its seat."""
        write_position(&self.referee, cells)
        seat.safe_left = self.referee.safe_left
        if not self.guesses_only:
            self.deduce()
            copy(&seat.known, &self.known)
            if chances != NULL:
                self.infer_for(seat)
        if chances != NULL:
            self.write_chances(cells, chances)
        return 0

    cdef int is_guess(self, Seat* seat, int cell) except -1 nogil:
        """Whether a covered cell cannot be proved safe."""
        cdef Knowledge* known = &self.known
        if known.state[cell] == UNDECIDED and seat.inferred[cell] != SAFE and not seat.is_inferred:
            self.deduce()
            if known.state[cell] == UNDECIDED:
                copy(&seat.known, known)
                self.infer_for(seat)
                copy(known, &seat.known)
        return known.state[cell] != SAFE and seat.inferred[cell] != SAFE

    cdef int was_forced(self, int cell) except -1 nogil:
        infer(&self.known, &self.work, &self.counts)
        return is_in_fifty_fifty(&self.known, &self.work, &self.counts, cell)

    cdef int deduce(self) except -1 nogil:
        """Prove what two clues can, and leave the lists, which all the seats share, empty."""
        if not deduce_pairs(&self.known):
            self.check_unfinished(False)
        self.known.safe_count = 0
        return 0

    cdef int infer_for(self, Seat* seat) except -1 nogil:
        if infer(&self.known, &self.work, &self.counts) == IMPOSSIBLE:
            self.check_unfinished(False)
        memcpy(seat.inferred, self.known.state, self.known.size)
        seat.is_inferred = True
        return 0

    cdef inline int open(self, int cell) except -1 nogil:
        """Open a cell as a `Game` does. Where the engine opens safe cells, that is the flood."""
        return self.click(cell) if self.guesses_only else self.click_and_flood(cell, self.flood)
