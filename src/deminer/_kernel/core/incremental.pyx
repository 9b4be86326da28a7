"""A solver that is told each opened cell, and keeps what it has proved from move to move."""

cimport cython
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from deminer._kernel.core.counting.inference cimport (
    ESTIMATED, FOUND_SAFE, IMPOSSIBLE, infer, infer_until_safe
)
from deminer._kernel.core.guessing.guess cimport Guess
from deminer._kernel.core.logic.deduce cimport deduce_singles, deduce_until_safe
from deminer._kernel.core.logic.knowledge cimport (
    EXPLODED, HIDDEN, MINE, OPEN, SAFE, Knowledge, begin_sweep, cell_at, is_cleared, load,
    show_number
)
from deminer._kernel.core.simd.dispatch cimport simd


cdef enum:
    STALE = -1


@cython.final
cdef class IncrementalSolver(Adviser):
    def __cinit__(self, int height, int width, double budget=1.0):
        cdef int count = height * width, cell
        self.places = <int32_t*>malloc((2 * count + self.known.size) * sizeof(int32_t) + count)
        if self.places == NULL:
            raise MemoryError
        self.cell_count = count
        self.pending, self.indices = self.places + count, self.places + 2 * count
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
        self.started, self.mines, self.outcome, self.pending_count = True, mines, STALE, 0
        return True

    cdef bint tell(self, int cell, int number) noexcept nogil:
        cdef int place = self.places[cell]
        cdef bint possible = self.outcome != IMPOSSIBLE
        if not possible or self.shown[cell] == number:
            return possible
        if not self.pending_count:
            possible = deduce_singles(&self.known)
            begin_sweep(self.known.tiling)
        if self.shown[cell] >= 0 or self.known.state[place] == MINE:
            possible = False
        elif possible:
            possible = simd.tell_sweep(&self.known, place, number)
            self.pending[self.pending_count] = cell
            self.pending_count += 1
        self.shown[cell], self.outcome = number, STALE if possible else IMPOSSIBLE
        return possible

    cdef int list_safe(self, int32_t* cells, int room) except -1 nogil:
        if self.update(True) == IMPOSSIBLE:
            return CONTRADICTED
        cdef int count = min(self.known.safe_count, room), index
        for index in range(count):
            cells[index] = self.indices[self.known.safe[index]]
        return count

    cdef int probabilities(self, double* chances) except -1 nogil:
        if self.update(False) == IMPOSSIBLE:
            return CONTRADICTED
        self.write_chances(self.shown, chances)
        return self.outcome == ESTIMATED

    cdef int next_move(self) except -1 nogil:
        cdef Guess guess
        cdef int outcome = self.update(True)
        if outcome == IMPOSSIBLE:
            return CONTRADICTED
        if self.known.safe_count:
            return self.indices[self.known.safe[0]]
        if is_cleared(&self.known):
            return NO_MOVE
        if not self.known.opened and self.known.state[self.places[0]] != MINE:
            return 0  # the standard first click
        self.outcome = STALE  # If the search is stopped, the count may be half made.
        self.decide(outcome, &guess)
        return self.indices[guess.cell]

    cdef void recover(self) noexcept nogil:
        memset(self.known.marks, 0, self.known.size * sizeof(int32_t))
        load(&self.known, self.shown, self.mines, False)
        self.outcome, self.pending_count = STALE, 0

    cdef int update(self, bint until_safe) except -1 nogil:
        """Run the inference, unless that has been done, and return its outcome."""
        cdef Knowledge* known = &self.known
        cdef int outcome = STALE, cell
        if self.outcome != STALE:
            return self.outcome
        if self.pending_count and until_safe:
            outcome = self.run_sweep()
            if outcome == FOUND_SAFE:
                return outcome
        for cell in self.pending[:self.pending_count]:
            show_number(known, self.places[cell], self.shown[cell])
        self.pending_count = 0
        _keep_safe(known)
        if outcome == IMPOSSIBLE or not deduce_until_safe(known):
            outcome = IMPOSSIBLE
        elif not until_safe:
            outcome = infer(known, &self.work, &self.counts)
        elif known.safe_count:
            outcome = FOUND_SAFE
        else:
            outcome = infer_until_safe(known, &self.work, &self.counts)
        if outcome == ESTIMATED:
            load(known, self.shown, self.mines, False)  # An estimate depends on the position alone.
            outcome = infer(known, &self.work, &self.counts)
        self.outcome = STALE if outcome == FOUND_SAFE else outcome
        return outcome

    cdef int run_sweep(self) noexcept nogil:
        """FOUND_SAFE, with the cells in the Knowledge's list; IMPOSSIBLE; or else STALE."""
        cdef Knowledge* known = &self.known
        cdef int index, cell, place, count = 0
        for index in range(known.safe_count):
            known.safe[count] = known.safe[index]
            count += self.shown[self.indices[known.safe[index]]] < 0
        if not count:
            count = simd.sweep_until_safe(known)
        known.safe_count = max(count, 0)
        if count:
            return FOUND_SAFE if count > 0 else IMPOSSIBLE

        for cell in self.pending[:self.pending_count]:
            place = self.places[cell]
            known.state[place] = OPEN
            known.need[place] += self.shown[cell]
            known.live[place] = known.around[place] != 0
        known.opened += self.pending_count
        self.pending_count = 0
        return STALE


cdef inline void _keep_safe(Knowledge* known) noexcept nogil:
    """Drop from the list the cells that have opened, and those that only the sweep has proved."""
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
