from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.logic.knowledge cimport Knowledge


# The safest cell. Of those that tie, the one with the fewest undecided neighbours, since its
# number is the likeliest to decide them; and then the first in reading order.
cdef int safest_cell(const Knowledge* known, const ModelCount* counts) noexcept nogil
