# A chance node of the search: the numbers that a cell may show, and the position's count after
# each.
#
# The components that the cell or its neighbours belong to are merged into one, whose diagram also
# tallies the mines beside the cell. So one build and one forward pass serve every number, and all
# the other components are shared with the present count.

from libc.stdint cimport int64_t

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.logic.knowledge cimport Knowledge


cdef struct ChanceNode:
    ModelCount after[9]  # by the undecided mines beside the cell; their marginals are not found yet
    double chances[9]  # of each of those; the sum is the cell's chance to be safe
    int known_mines  # beside the cell
    int possible  # how many numbers it can show


# `counts` must be exact and current, and the cell UNDECIDED or SAFE. False if the count would
# pass `most_edges` or the budget.
cdef int expand_move(
    const Knowledge* known, Workspace* work, const ModelCount* counts, int cell, int64_t most_edges,
    ChanceNode* node,
) except -1 nogil
