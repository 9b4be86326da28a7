"""A solver that is told each opened cell, and keeps what it has proved from move to move."""

cimport cython
from libc.stdint cimport int8_t, int32_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from deminer._kernel.core.adviser cimport Adviser
from deminer._kernel.core.counting.survey cimport (
    ESTIMATED, FOUND_SAFE, IMPOSSIBLE, survey, survey_until_safe
)
from deminer._kernel.core.guessing.guess cimport Guess
from deminer._kernel.core.logic.deduce cimport deduce_until_safe
from deminer._kernel.core.logic.knowledge cimport (
    EXPLODED, HIDDEN, MINE, SAFE, Knowledge, cell_at, is_cleared, load, show_number
)
from deminer._kernel.core.logic.scout cimport (
    Findings, can_sweep, scout_knows_mine, scout_learn, scout_return, scout_set_out, scout_sweep
)


cdef enum:
    STALE = -1


@cython.final
cdef class Follower(Adviser):
    def __cinit__(self, int height, int width, double budget=1.0):
        cdef int count = height * width, cell
        self.places = <int32_t*>malloc((2 * count + self.known.size) * sizeof(int32_t) + count)
        if self.places == NULL:
            raise MemoryError
        self.cell_count, self.has_scout = count, can_sweep(height, width)
        self.news, self.indices = self.places + count, self.places + 2 * count
        self.shown = <int8_t*>(self.indices + self.known.size)
        for cell in range(count):
            self.places[cell] = cell_at(&self.known, cell // width, cell % width)
            self.indices[self.places[cell]] = cell

    def __dealloc__(self):
        free(self.places)

    cdef bint restart(self, int mines, const int8_t* cells) noexcept nogil:
        if not 0 <= mines <= self.cell_count or not _are_cells(cells, self.cell_count):
            return False
        if cells == NULL:
            memset(self.shown, HIDDEN, self.cell_count)
        else:
            memcpy(self.shown, cells, self.cell_count)
        load(&self.known, cells, mines, False)
        self.started, self.mines, self.outcome, self.news_count = True, mines, STALE, 0
        return True

    cdef bint tell(self, int cell, int number) noexcept nogil:
        cdef int place = self.places[cell]
        cdef bint possible = self.outcome != IMPOSSIBLE
        if not possible or self.shown[cell] == number:
            return possible
        if self.shown[cell] >= 0 or self.known.state[place] == MINE:
            possible = False
        elif self.has_scout:
            possible = self.tell_scout(cell, number)
        else:
            show_number(&self.known, place, number)
        self.shown[cell], self.outcome = number, STALE if possible else IMPOSSIBLE
        return possible

    cdef int list_safe(self, int32_t* cells, int room) except -1 nogil:
        if self.think(True) == IMPOSSIBLE:
            return CONTRADICTED
        cdef int count = min(self.known.safe_count, room), index
        for index in range(count):
            cells[index] = self.indices[self.known.safe[index]]
        return count

    cdef int probabilities(self, double* chances) except -1 nogil:
        if self.think(False) == IMPOSSIBLE:
            return CONTRADICTED
        self.write_chances(self.shown, chances)
        return self.outcome == ESTIMATED

    cdef int next_move(self) except -1 nogil:
        cdef Guess guess
        cdef int outcome = self.think(True)
        if outcome == IMPOSSIBLE:
            return CONTRADICTED
        if self.known.safe_count:
            return self.indices[self.known.safe[0]]
        if is_cleared(&self.known):
            return NO_MOVE
        if not self.known.opened and self.known.state[self.places[0]] != MINE:
            return 0  # the standard first click
        self.outcome = STALE  # If the search is stopped, the census may be half made.
        self.decide(outcome, &guess)
        return self.indices[guess.cell]

    cdef void recover(self) noexcept nogil:
        memset(self.known.marks, 0, self.known.size * sizeof(int32_t))
        load(&self.known, self.shown, self.mines, False)
        self.outcome, self.news_count = STALE, 0

    cdef int think(self, bint until_safe) except -1 nogil:
        """Survey the position, unless that has been done, and return the outcome."""
        cdef Knowledge* known = &self.known
        cdef int outcome = STALE, index, cell
        if self.outcome != STALE:
            return self.outcome
        if self.news_count and until_safe:
            outcome = self.ask_scout()
            if outcome == FOUND_SAFE:
                return outcome
        for index in range(self.news_count):
            cell = self.news[index]
            show_number(known, self.places[cell], self.shown[cell])
        self.news_count = 0
        _keep_safe(known)
        if outcome == IMPOSSIBLE or not deduce_until_safe(known):
            outcome = IMPOSSIBLE
        elif not until_safe:
            outcome = survey(known, &self.work, &self.census)
        elif known.safe_count:
            outcome = FOUND_SAFE
        else:
            outcome = survey_until_safe(known, &self.work, &self.census)
        if outcome == ESTIMATED:
            load(known, self.shown, self.mines, False)  # An estimate depends on the position alone.
            outcome = survey(known, &self.work, &self.census)
        self.outcome = STALE if outcome == FOUND_SAFE else outcome
        return outcome

    cdef bint tell_scout(self, int cell, int number) noexcept nogil:
        cdef Knowledge* known = &self.known
        cdef int row = cell // known.width, col = cell % known.width
        if not self.news_count:
            scout_set_out(&self.scout, known.state, known.size, known.height, known.width)
        scout_learn(&self.scout, row, col, number)
        self.news[self.news_count] = cell
        self.news_count += 1
        return not scout_knows_mine(&self.scout, row, col)

    cdef int ask_scout(self) noexcept nogil:
        """FOUND_SAFE, with the cells in the Knowledge's list; IMPOSSIBLE; or else STALE."""
        cdef Knowledge* known = &self.known
        cdef int index, count = 0
        for index in range(known.safe_count):
            known.safe[count] = known.safe[index]
            count += self.shown[self.indices[known.safe[index]]] < 0
        if not count:
            count = scout_sweep(&self.scout, known.safe, known.height, known.width)
        known.safe_count = max(count, 0)
        if count:
            return FOUND_SAFE if count > 0 else IMPOSSIBLE

        cdef Findings found = scout_return(
            &self.scout, known.state, known.size, known.height, known.width
        )
        for index in range(self.news_count):
            known.need[self.places[self.news[index]]] += self.shown[self.news[index]]
        known.opened += self.news_count
        known.mines_left -= found.mines
        known.undecided = found.undecided
        known.changed_count = known.unpaired_count = self.news_count = 0
        return STALE


cdef inline void _keep_safe(Knowledge* known) noexcept nogil:
    """Drop from the list the cells that have opened, and those that only the scout has proved."""
    cdef int index, kept = 0
    for index in range(known.safe_count):
        known.safe[kept] = known.safe[index]
        kept += known.state[known.safe[index]] == SAFE
    known.safe_count = kept


cdef inline bint _are_cells(const int8_t* cells, int count) noexcept nogil:
    cdef int index
    cdef bint right = True
    if cells != NULL:
        for index in range(count):
            right &= (cells[index] >= EXPLODED) & (cells[index] <= 8)
    return right
