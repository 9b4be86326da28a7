# The search behind the `strong` and `best` strategies, which differ only in their Effort.

from libc.stdint cimport uint64_t

from deminer._kernel.core.counting.count cimport Census
from deminer._kernel.core.guessing.effort cimport Effort
from deminer._kernel.core.guessing.outlook cimport Outlook
from deminer._kernel.core.guessing.guess cimport Guess
from deminer._kernel.core.logic.knowledge cimport Knowledge
from deminer._kernel.core.guessing.network cimport Activity, Networks
from deminer._kernel.core.guessing.features cimport Sketch
from deminer._kernel.core.base.workspace cimport Workspace


cdef enum:
    MOST_CANDIDATES = 32


cdef struct Score:
    uint64_t key
    double value


cdef struct Search:
    Workspace* work
    const Networks* networks
    Effort effort
    Sketch* sketch
    Activity activity
    double crowded_value  # 0, or the chance to win a position too large to score at every leaf
    # Leaves recur from round to round, and when two guesses are made in either order. The cache
    # lasts for one guess. A key is the sum of a hash of each number supposed on the way.
    Score* scores
    uint64_t score_mask, key


cdef struct Candidate:
    int cell
    double merit  # by the policy network
    double value  # the chance to win by this guess; negative if it was dropped


# Take the search's scratch memory from the workspace's stack, as each survey releases that.
# Here and below, the census must be exact and current.
cdef int begin(Search* search, const Knowledge* known, const Census* census) except -1 nogil

# Guess, in a position with no safe cell.
cdef int choose(
    Search* search, Knowledge* known, const Census* census, Guess* guess
) except -1 nogil

# The endgame search alone. False if the position is beyond the effort's limits.
cdef int play_perfectly(
    Search* search, Knowledge* known, const Census* census, Guess* guess
) except -1 nogil

# How much better than expected a guess would turn out, for each number and then for a mine. The
# mean is 0, however wrong the value network may be. False if the cell is too costly to count.
cdef int weigh_luck(
    Search* search, const Knowledge* known, const Census* census, int cell, double* luck
) except -1 nogil

# A 50/50, or the best move in a sealed region: a guess that no other can beat.
cdef int find_unavoidable_guess(
    Search* search, Knowledge* known, const Census* census, Guess* guess
) except -1 nogil

# The parts of `choose`, for `every_move` and the fit.
cdef int shortlist(
    Search* search, const Knowledge* known, const Census* census, int width, double margin,
    Candidate* candidates,
) noexcept nogil
cdef double guess_value(
    Search* search, const Knowledge* known, const Census* census, int cell, double reach,
    double floor,
) except -9 nogil
cdef double outlook_value(
    Search* search, const Knowledge* known, const Census* census, Outlook* outlook, int cell,
    double reach, double floor,
) except -9 nogil
cdef double position_value(
    Search* search, Knowledge* known, const Census* census, double reach
) except -9 nogil
cdef double leaf_value(
    Search* search, const Knowledge* known, const Census* census, int opened
) noexcept nogil
