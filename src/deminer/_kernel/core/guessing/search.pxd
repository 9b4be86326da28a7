# The search behind the `strong` and `best` strategies, which differ only in their Effort.

from libc.stdint cimport uint64_t

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.guessing.chance_node cimport ChanceNode
from deminer._kernel.core.guessing.effort cimport Effort
from deminer._kernel.core.guessing.features cimport Features
from deminer._kernel.core.guessing.guess cimport Guess
from deminer._kernel.core.guessing.network cimport NetworkScratch, Networks
from deminer._kernel.core.logic.knowledge cimport Knowledge


cdef enum:
    MOST_CANDIDATES = 32


cdef struct CachedValue:  # a leaf's
    uint64_t key
    double value


cdef struct Search:
    Workspace* work
    const Networks* networks
    Effort effort
    Features* features  # of the position last given to a network
    NetworkScratch scratch
    double whole_board_value  # the root's, if leaves are scored only near the guess; else 0
    # The evaluation cache, which lasts for one guess. Leaves recur from round to round, and when
    # two guesses are made in either order.
    CachedValue* cache
    uint64_t cache_mask
    uint64_t key  # of the present line: the sum of a hash of each number supposed on the way


cdef struct Candidate:
    int cell
    double policy_score  # its relative safety plus the policy network's output, in percent
    double value  # the chance to win by this guess; negative if it was pruned


# Take the search's scratch memory from the workspace's stack, which each `infer` releases.
# Here and below, `counts` must be exact and current.
cdef int begin_search(
    Search* search, const Knowledge* known, const ModelCount* counts
) except -1 nogil

# Guess, in a position with no safe cell.
cdef int choose(
    Search* search, Knowledge* known, const ModelCount* counts, Guess* guess
) except -1 nogil

# The endgame search alone. False if the position is beyond the effort's limits.
cdef int play_perfectly(
    Search* search, Knowledge* known, const ModelCount* counts, Guess* guess
) except -1 nogil

# A control variate for comparing strategies: how much better than expected a guess turns out, for
# each number and then for a mine. The mean is 0, however wrong the value network may be. False if
# the cell is too costly to count.
cdef int estimate_luck(
    Search* search, const Knowledge* known, const ModelCount* counts, int cell, double* luck
) except -1 nogil

# A 50/50, or the best move in a sealed region: a guess that no other can beat.
cdef int find_unavoidable_guess(
    Search* search, Knowledge* known, const ModelCount* counts, Guess* guess
) except -1 nogil

# The parts of `choose`, for `every_move` and the fit. -9 signals an exception, as -1 is PRUNED.
cdef int shortlist(
    Search* search, const Knowledge* known, const ModelCount* counts, int width, double margin,
    Candidate* candidates,
) noexcept nogil
cdef double guess_value(
    Search* search, const Knowledge* known, const ModelCount* counts, int cell, double reach,
    double alpha,
) except -9 nogil
cdef double chance_node_value(
    Search* search, const Knowledge* known, const ModelCount* counts, ChanceNode* node, int cell,
    double reach, double alpha,
) except -9 nogil
cdef double position_value(
    Search* search, Knowledge* known, const ModelCount* counts, double reach
) except -9 nogil
cdef double leaf_value(
    Search* search, const Knowledge* known, const ModelCount* counts, int opened
) noexcept nogil
