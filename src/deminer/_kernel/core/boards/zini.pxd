from libc.stdint cimport uint8_t

from deminer._kernel.core.boards.planes cimport Planes


# The greedy ZiNi of a board whose planes are classified. `pure/boards/zini.py` states the rule.
cdef int count_zini(Planes planes) except -1 nogil

# The same, which also sets the byte of each cell that it chords, unless `chorded` is NULL.
cdef int play_zini(Planes planes, uint8_t* chorded) except -1 nogil
