# The neighbour count, for any module of the core. Masks and counts are C-contiguous and apart.

from libc.stddef cimport ptrdiff_t
from libc.stdint cimport uint8_t


cdef extern from "neighbours.h" nogil:
    # Fills out[begin:end], by flat index. False if the mask holds a byte above 1 there.
    bint count_span(
        const uint8_t* mask, uint8_t* out,
        ptrdiff_t height, ptrdiff_t width, ptrdiff_t begin, ptrdiff_t end,
    ) noexcept


cdef inline bint count_all(
    const uint8_t* mask, uint8_t* out, ptrdiff_t height, ptrdiff_t width
) noexcept nogil:
    return count_span(mask, out, height, width, 0, height * width)
