# What a covered cell may show, and the census after each number.
#
# The components that the cell or its neighbours belong to are merged into one, whose diagram
# also tallies the mines beside the cell. So one build and one forward pass serve every number,
# and all the other components are shared with the present census.

from libc.stdint cimport int64_t

from deminer._kernel.core.counting.count cimport Census
from deminer._kernel.core.logic.knowledge cimport Knowledge
from deminer._kernel.core.base.workspace cimport Workspace


cdef struct Outlook:
    Census after[9]  # by the undecided mines beside the cell; `share_out` gives their chances
    double chances[9]  # of each of those, and so of surviving, in sum
    int known_mines  # beside the cell
    int possible  # how many of the numbers are


# `census` must be exact and current, and the cell UNDECIDED or SAFE. False if the count would
# pass `most_edges` or the budget.
cdef int look_ahead(
    const Knowledge* known, Workspace* work, const Census* census, int cell, int64_t most_edges,
    Outlook* outlook,
) except -1 nogil
