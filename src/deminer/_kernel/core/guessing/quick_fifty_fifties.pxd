# Guesses that will have to be made sooner or later, at the same risk. Making one at once loses
# nothing, and what it shows may spare another.

from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.logic.knowledge cimport Knowledge


# A cell of an unavoidable 50/50, or of a pair that is either such a 50/50 or wholly safe; or 0.
# It finds pairs, and the chains that clues of two cells link. `counts` must be exact and current.
cdef int find_fifty_fifty(const Knowledge* known, const ModelCount* counts) noexcept nogil
