# A board as strings of bits, so that one instruction treats 64 cells.
#
# Cell (row, col) is bit `row * stride + col` of a plane. The stride is the width plus one: the
# spare column keeps the ends of rows apart. Every plane has a margin of empty words on each
# side, so reading up to two rows and two columns off the board gives 0.

cimport cython
from libc.stdint cimport int32_t, uint64_t, uint8_t


@cython.final
cdef class Planes:
    cdef int height
    cdef int width
    cdef int stride
    cdef int words  # in a plane, without the margins

    cdef uint64_t* inside  # the cells of the board
    cdef uint64_t* mines  # set by `load`
    cdef uint64_t* zeros  # set by `classify`: safe cells with no mine beside them
    cdef uint64_t* lone  # set by `classify`: safe cells that no opening reaches
    cdef uint64_t* spare  # for the caller

    # Set by `count_groups`: the plane's runs of bits, each a start and an end in `edges`, and a
    # forest in which the runs of one group share a root.
    cdef int runs
    cdef int32_t* edges
    cdef int32_t* parents

    cdef uint64_t* _widened
    cdef uint64_t* _memory

    # False if the mask holds a byte above 1.
    cdef bint load(self, const uint8_t* mask) noexcept nogil

    cdef void classify(self) noexcept nogil

    # The cells of `plane` and their neighbours. It may be done in place.
    cdef void spread(self, const uint64_t* plane, uint64_t* out) noexcept nogil

    cdef int count_cells(self, const uint64_t* plane) noexcept nogil

    # Cells that touch, if only at a corner, are one group.
    cdef int count_groups(self, const uint64_t* plane) noexcept nogil

    # Of the loaded mines. It classifies them.
    cdef int bbbv(self) noexcept nogil

    cdef int _count_openings(self) noexcept nogil


cdef inline bint has(const uint64_t* plane, int bit) noexcept nogil:
    return (plane[bit >> 6] >> (bit & 63)) & 1


cdef inline uint64_t shifted(const uint64_t* word, int offset) noexcept nogil:
    """For each of a word's cells, the bit that lies `offset` further on, or back if negative."""
    word += offset >> 6
    return (word[0] >> (offset & 63)) | ((word[1] << 1) << (63 - (offset & 63)))


cdef inline int root_of(int32_t* parents, int run) noexcept nogil:
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = parents[run]
    return run
