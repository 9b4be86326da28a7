from deminer._core.count cimport Census
from deminer._core.workspace cimport Workspace


# Fill in chances and layouts that are estimates.
cdef int estimate(Census* census, Workspace* work) except -1 nogil
