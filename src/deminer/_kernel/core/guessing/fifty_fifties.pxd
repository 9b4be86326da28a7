# An unavoidable 50/50 is a set of cells with just two, complementary, arrangements, which no
# number will tell apart. Both functions take the count of an inference that ran to its end.

from libc.stdint cimport int32_t

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.logic.knowledge cimport Knowledge


cdef int is_in_fifty_fifty(
    Knowledge* known, Workspace* work, const ModelCount* counts, int cell
) except -1 nogil

# Label the cells of the 50/50s 1, 2, ..., and all others 0. Returns how many there are. If the
# work runs out, some are missed.
cdef int label_fifty_fifties(
    Knowledge* known, Workspace* work, const ModelCount* counts, int32_t* labels
) except -1 nogil
