from deminer._kernel.core.boards.planes cimport Planes


# The greedy ZiNi of a board whose planes are classified. `pure/boards/zini.py` states the rule.
cdef int count_zini(Planes planes) except -1 nogil
