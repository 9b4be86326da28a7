# A position with no total, in which each cell is a mine independently, at given odds. No count
# then ties the components together, so each is weighed alone, on a diagram with no tally of mines.

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport Census
from deminer._kernel.core.logic.knowledge cimport Knowledge


# As `survey`, but what is proved holds under every total, and `census.layouts` counts the layouts
# of every total. The census has no series. In an estimate, each component that has a diagram is
# still exact.
cdef int survey_fragment(
    Knowledge* known, Workspace* work, Census* census, double density
) except -1 nogil
