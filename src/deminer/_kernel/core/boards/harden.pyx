"""Moves mines until a fair board is hard enough."""

from libc.stdlib cimport abs

from deminer._kernel.core.base.rng cimport below
from deminer._kernel.core.boards.fairness cimport Steps, is_met, play_in_steps, start


cdef enum:
    MOST_CELLS = 1024
    PICKS = 8192


cdef int harden(
    Playout solver, uint8_t* mask, int row, int col, Demand demand, Rng* rng, int64_t* solves_left
) except -1 nogil:
    cdef int width = solver.known.width, cells = solver.known.height * width, _pick, one, other
    cdef Steps best = Steps(0, 0), steps
    if cells > MOST_CELLS:
        return 0
    start(solver, mask, row, col)
    play_in_steps(solver, &best, demand.most_full_steps)
    for _pick in range(PICKS):
        if is_met(demand, best) or solves_left[0] <= 0:
            break
        one = below(rng, cells)
        other = below(rng, cells)
        if mask[one] == mask[other] or is_near(one, width, row, col):
            continue
        if is_near(other, width, row, col):
            continue
        solves_left[0] -= 1
        mask[one], mask[other] = mask[other], mask[one]
        steps = Steps(0, 0)
        start(solver, mask, row, col)
        if play_in_steps(solver, &steps, demand.most_full_steps) and not is_easier(steps, best):
            best = steps
        else:
            mask[one], mask[other] = mask[other], mask[one]
    return 0


cdef inline bint is_near(int cell, int width, int row, int col) noexcept nogil:
    return abs(cell // width - row) <= 1 and abs(cell % width - col) <= 1


cdef inline bint is_easier(Steps one, Steps other) noexcept nogil:
    return one.full < other.full or one.full == other.full and one.pairs < other.pairs
