# A sealed region is a component with a fixed number of mines and no covered neighbour. No move
# elsewhere says anything of it, so it is a game of its own, and may as well be played now.

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.guessing.effort cimport Effort
from deminer._kernel.core.logic.knowledge cimport Knowledge


# The best guess in the first sealed region that the effort can solve, or 0. `counts` must be
# exact and current.
cdef int guess_in_sealed_region(
    Knowledge* known, Workspace* work, const ModelCount* counts, const Effort* effort
) except -1 nogil
