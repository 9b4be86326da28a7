"""Has the referee open the cells that a solver proves, and tells the solver their numbers."""

from libc.stdlib cimport calloc, free

from deminer._kernel.core.boards.referee cimport MINED, deal, is_won, reveal
from deminer._kernel.core.counting.inference cimport EXACT, IMPOSSIBLE, infer_until_safe
from deminer._kernel.core.logic.deduce cimport (
    deduce_singles, deduce_until_safe, is_a_strip, is_worth_a_sweep
)
from deminer._kernel.core.logic.knowledge cimport (
    SAFE, UNDECIDED, Knowledge, col_of, is_cleared, load, number_on, row_of, show_number,
    show_safe_number
)
from deminer._kernel.core.simd.dispatch cimport simd

from deminer.errors import FalseProof


cdef class Playout(Solver):
    def __cinit__(self, int height, int width, double budget=1.0):
        cdef int size = self.known.size
        cdef uint8_t* planes = <uint8_t*>calloc(2, size)
        if planes == NULL:
            raise MemoryError
        self.referee = Referee(height, width, self.known.stride, size, planes, planes + size, 0)

    def __dealloc__(self):
        free(self.referee.mines)

    cdef void start(self, const uint8_t* mask) noexcept nogil:
        load(&self.known, NULL, deal(&self.referee, mask), False)

    cdef int click(self, int cell) except -1 nogil:
        cdef int number = reveal(&self.referee, cell)
        if number < MINED:
            show_number(&self.known, cell, number)
        elif self.known.state[cell] == SAFE:
            _refute(&self.known, cell)
        return number < MINED

    cdef int click_and_flood(self, int cell, int32_t* stack) except -1 nogil:
        cdef Knowledge* known = &self.known
        cdef int waiting = 1, step
        if not self.click(cell):
            return False
        stack[0] = cell
        while waiting:
            waiting -= 1
            cell = stack[waiting]
            if number_on(known, cell):
                continue
            for step in known.offsets:
                if known.state[cell + step] in (UNDECIDED, SAFE):
                    self.click(cell + step)
                    stack[waiting] = cell + step
                    waiting += 1
        return True

    cdef int open_proved(self) except -1 nogil:
        return _open_proved(&self.known, &self.referee)

    cdef int open_all_safe(self, Logic logic) except -1 nogil:
        cdef Knowledge* known = &self.known
        cdef int outcome = EXACT
        cdef bint consistent
        cdef bint may_sweep = logic != SINGLE and not is_a_strip(known), by_sweeps
        while True:
            # Most guesses prove nothing, and the work lists are the quicker to see that.
            by_sweeps = may_sweep and (known.safe_count or is_worth_a_sweep(known))
            _open_proved(known, &self.referee)
            if by_sweeps:
                consistent = _open_by_sweeps(known, &self.referee)
            else:
                consistent = deduce_singles(known) if logic == SINGLE else deduce_until_safe(known)
            if is_won(&self.referee):
                return EXACT
            if consistent and logic == FULL and not known.safe_count:
                outcome = infer_until_safe(known, &self.work, &self.counts)
                consistent = outcome != IMPOSSIBLE
            if not consistent or not known.safe_count:
                self.check_unfinished(consistent)
                return outcome

    cdef int check_unfinished(self, bint consistent) except -1 nogil:
        if not consistent or is_cleared(&self.known):
            with gil:
                raise FalseProof("what the solver has proved does not agree with the board")
        return 0


cdef inline int _open_proved(Knowledge* known, Referee* referee) except -1 nogil:
    # Copies, since a byte store could alias either struct and make the compiler reload it.
    cdef Knowledge own = known[0]
    cdef Referee game = referee[0]
    cdef const int32_t* safe = known.safe
    cdef int index, number
    for index in range(own.safe_count):
        number = reveal(&game, safe[index])
        if number >= MINED:
            _refute(known, safe[index])
        show_safe_number(&own, safe[index], number)
    known.changed_count, known.opened, known.safe_count = own.changed_count, own.opened, 0
    referee.safe_left = game.safe_left
    return 0


cdef int _open_by_sweeps(Knowledge* known, Referee* referee) except -1 nogil:
    """Open all that the rules of one and two clues lead to. False on a conflict."""
    cdef int fault = simd.sweep(known, referee)
    if fault > 0:
        _refute(known, fault)
    return not fault


cdef int _refute(const Knowledge* known, int cell) except -1 with gil:
    raise FalseProof(f"the solver proved {row_of(known, cell), col_of(known, cell)} safe, wrongly")
