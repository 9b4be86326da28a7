# Everything that can be said about a position: the rules first, then the count.

from deminer._kernel.core.counting.count cimport Census
from deminer._kernel.core.logic.knowledge cimport Knowledge
from deminer._kernel.core.base.workspace cimport Workspace


cdef enum:  # what a survey returns
    EXACT
    ESTIMATED  # the budget ran out: what was proved is sound, but may not be all
    FOUND_SAFE  # `known.safe` holds cells, so the census was not finished
    IMPOSSIBLE  # `known.conflict` names a clue, or is 0 if the mine count may be at fault


# Prove all that can be proved, and take the census. It starts a fresh budget, and releases all
# of the workspace's memory. The census may still list cells that it proved; `recount` gives one
# that depends on the position alone.
cdef int survey(Knowledge* known, Workspace* work, Census* census) except -1 nogil

# A survey for a player who can open cells: it returns FOUND_SAFE as soon as it has proved one.
cdef int survey_until_safe(Knowledge* known, Workspace* work, Census* census) except -1 nogil

# After an EXACT survey, take the census of just the cells that are still undecided. It
# leaves a fresh budget for what follows.
cdef int recount(Knowledge* known, Workspace* work, Census* census) except -1 nogil

# A survey and a recount for a position inside a search: it keeps the workspace's memory and
# budget, and returns ESTIMATED, with no census, rather than make any great effort.
cdef int quick_survey(Knowledge* known, Workspace* work, Census* census) except -1 nogil

# Prove all that the clues prove without the mine count. The census gets the parts, each with an
# untallied diagram if the budget allows, and the size of the interior.
cdef int survey_clues(Knowledge* known, Workspace* work, Census* census) except -1 nogil
