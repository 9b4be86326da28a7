# The neighbour count, for any module of the core.

from libc.stddef cimport ptrdiff_t
from libc.stdint cimport uint8_t


cdef extern from "boards/neighbours.h" nogil:
    # The mask and the counts are C-contiguous and apart. False if the mask holds a byte above 1.
    bint count_all(const uint8_t* mask, uint8_t* out, ptrdiff_t height, ptrdiff_t width) noexcept
