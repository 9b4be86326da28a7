# Inference: all that can be said of a position. The cheap rules come first, and then the count.

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.logic.knowledge cimport Knowledge


cdef enum:  # the outcome of an inference
    EXACT
    ESTIMATED  # the budget ran out: what was proved is sound, but may not be all
    FOUND_SAFE  # `known.safe` holds cells, so the count was not finished
    IMPOSSIBLE  # `known.conflict` names a clue, or is 0 if the mine count may be at fault


# Prove all that can be proved, and count the layouts. It starts a fresh budget, and releases all of
# the workspace's memory. `counts` may still list cells that it proved; see `recount`.
cdef int infer(Knowledge* known, Workspace* work, ModelCount* counts) except -1 nogil

# The same for a player who can open cells: it returns FOUND_SAFE as soon as it has proved one. It
# releases all the memory but that of the components that are as they were at its last call.
cdef int infer_until_safe(Knowledge* known, Workspace* work, ModelCount* counts) except -1 nogil

# After an EXACT inference, make `counts` "current": of just the cells that are still undecided, so
# that it depends on the position alone. It leaves a fresh budget for what follows.
cdef int recount(Knowledge* known, Workspace* work, ModelCount* counts) except -1 nogil

# `infer` and `recount` for a position inside a search. It keeps the workspace's memory and budget,
# and returns ESTIMATED, with nothing counted, rather than make any great effort.
cdef int quick_infer(Knowledge* known, Workspace* work, ModelCount* counts) except -1 nogil

# Prove all that the clues prove without the mine count. `counts` gets the parts, each with an
# untallied diagram if the budget allows, and the size of the interior.
cdef int infer_from_clues(Knowledge* known, Workspace* work, ModelCount* counts) except -1 nogil
