# A position with no total, in which each cell is a mine independently, at given odds. No count
# then ties the components together, so each is weighed alone, on a diagram with no tally of mines.

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.logic.knowledge cimport Knowledge


# As `infer`, but what is proved holds under every total, and `counts.layouts` counts the layouts
# of every total. `counts` has no series. In an estimate, each component that has a diagram is
# still exact.
cdef int infer_fragment(
    Knowledge* known, Workspace* work, ModelCount* counts, double density
) except -1 nogil
