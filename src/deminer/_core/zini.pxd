from deminer._core.planes cimport Planes


# The greedy ZiNi of a board whose planes are classified. `_pure/zini.py` states the rule.
cdef int count_zini(Planes planes) except -1 nogil
