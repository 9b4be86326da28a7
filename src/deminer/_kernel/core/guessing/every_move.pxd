# The value of each of a list of moves, poor ones included. `counts` must be exact and current.

from libc.stdint cimport int64_t, uint8_t

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.guessing.search cimport Search
from deminer._kernel.core.logic.knowledge cimport Knowledge


cdef struct MoveList:
    Py_ssize_t count
    const int64_t* clicks  # UNDECIDED or SAFE cells, as indices in rows
    double* values  # for each: the chance to win by opening it next
    uint8_t* dead  # for each: whether it can show only one number


cdef enum:  # what `solve_moves` returns
    SOLVED
    NARROWED  # some moves were not tried, so the values may be too low
    TOO_HARD  # for the work that is left; the values mean nothing


# By the endgame search, which tries at most `breadth` moves in each later position.
cdef int solve_moves(
    Knowledge* known, Workspace* work, const ModelCount* counts, int breadth, MoveList* moves
) except -1 nogil

# By lookahead, in order, while work is left. A move that is not valued is left as it was.
cdef int estimate_moves(
    Search* search, const Knowledge* known, const ModelCount* counts, double reach, MoveList* moves
) except -1 nogil
