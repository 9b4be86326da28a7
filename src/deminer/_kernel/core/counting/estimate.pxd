from deminer._kernel.core.base.number cimport Wide
from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport ModelCount


# Fill in chances and layouts that are estimates. Both return False if plainly no layout fits.
cdef int estimate(ModelCount* counts, Workspace* work) except -1 nogil

# With no total: estimate the chances of the parts that have no diagram, each mine having these
# odds, and the product of their layouts.
cdef int estimate_at_odds(
    ModelCount* counts, Workspace* work, double odds, Wide* layouts
) except -1 nogil
