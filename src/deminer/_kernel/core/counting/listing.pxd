# Most components of a game have a dozen solutions or so. Listing those is far quicker than a
# diagram, whose nodes would seldom merge.

from libc.stdint cimport int64_t

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.component cimport Component


# Like `build`, but it lists the solutions if they are few.
cdef int list_or_build(
    Component* component, Workspace* work, int most_mines, int64_t most_edges
) except -1 nogil

# Write each box's chance of a mine, given the weight of a solution at each end, and the lowest of
# those that are not 0. Returns whether any is 0 or 1.
cdef bint weigh_solutions(
    const Component* component, const double* end_weights, double* chances, double* lowest
) noexcept nogil

# The component, or else a copy of it on the workspace's stack, with a diagram.
cdef Component* with_diagram(
    const Component* component, Workspace* work, int most_mines
) except NULL nogil


cdef enum:
    MOST_SOLUTIONS = 128
