from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.component cimport Component


# Reorder a large component's boxes so that few clues are unfinished at any time. The size of
# its diagram is exponential in that number. The order depends on the component alone.
cdef int reorder(Component* component, Workspace* work, int stride) except -1 nogil
