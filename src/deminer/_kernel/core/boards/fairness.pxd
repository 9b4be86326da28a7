# Whether logic alone clears a board. Every answer here is a matter of logic: none depends on the
# order of the solver's steps, and a budget that runs out raises BudgetExceeded.

from libc.stdint cimport uint8_t

from deminer._kernel.core.boards.planes cimport Planes
from deminer._kernel.core.boards.playout cimport Logic, Playout


ctypedef struct Steps:  # how often play has needed two clues, and the full count
    int pairs
    int full


ctypedef struct Demand:  # as in `_kernel/difficulty.py`
    int least_pair_steps
    int least_full_steps
    int most_full_steps


cdef inline bint is_met(Demand demand, Steps steps) noexcept nogil:
    return (
        steps.pairs >= demand.least_pair_steps
        and demand.least_full_steps <= steps.full <= demand.most_full_steps
    )


# Whether the loaded board has a look-alike: another layout that shows the same number on every
# cell that is safe in both. No logic tells the two apart. It finds only the commonest kinds.
cdef bint has_look_alike(Planes planes, int row, int col) noexcept nogil

# Start a game on `mask` with a click on a safe cell.
cdef int start(Playout solver, const uint8_t* mask, int row, int col) except -1 nogil

# Open all that `logic` proves safe, and say whether that clears the board. If not, all the mines
# that it proves are marked.
cdef int play_out(Playout solver, Logic logic) except -1 nogil

# Likewise, but always with the easiest logic that goes on, counting the steps that need more than
# one clue. It takes no full step once `steps` holds `most_full` of them.
cdef int play_in_steps(Playout solver, Steps* steps, int most_full) except -1 nogil
