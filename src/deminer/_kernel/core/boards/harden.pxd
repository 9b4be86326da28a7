# Moves mines until a fair board is hard enough. Its moves are frozen; the fallback states them.

from libc.stdint cimport int64_t, uint8_t

from deminer._kernel.core.base.rng cimport Rng
from deminer._kernel.core.boards.fairness cimport Demand
from deminer._kernel.core.boards.playout cimport Playout


# Harden `mask`, which logic clears from the click within the demand's full steps, as far as it
# goes. Each move that is tried takes one from `solves_left`, and none is tried without.
cdef int harden(
    Playout solver, uint8_t* mask, int row, int col, Demand demand, Rng* rng, int64_t* solves_left
) except -1 nogil
