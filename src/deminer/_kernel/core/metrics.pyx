"""How much work a board is to clear."""

from cpython.buffer cimport (
    PyBUF_STRIDES, PyBuffer_IsContiguous, PyBuffer_Release, PyObject_GetBuffer
)
from libc.stdint cimport int64_t, uint64_t, uint8_t

from deminer._kernel.core.base.interrupt cimport Poller, check_interrupt
from deminer._kernel.core.boards.planes cimport Planes, has, root_of
from deminer._kernel.core.boards.zini cimport count_zini
from deminer._kernel.core.simd.dispatch cimport simd

import numpy as np


def measure(const uint8_t[:, ::1] mask):
    """The 3BV, openings, islands and ZiNi."""
    cdef Planes planes = Planes(mask.shape[0], mask.shape[1])
    cdef int lone, openings, islands, zini
    with nogil:
        planes.load(&mask[0, 0])
        planes.classify()
        lone = planes.count_cells(planes.lone)
        openings = planes.count_groups(planes.zeros)
        islands = planes.count_groups(planes.lone)
        zini = count_zini(planes)
    return openings + lone, openings, islands, zini


def count_bbbv(masks):
    """The 3BV of a mask of one-byte items as an int, or of a stack as an array.

    None unless it is C-contiguous and holds only 0 and 1.
    """
    cdef Py_buffer source  # A typed memoryview takes longer to make than expert does to count.
    cdef Planes planes
    cdef int64_t alone
    cdef int64_t[::1] each
    PyObject_GetBuffer(masks, &source, PyBUF_STRIDES)
    try:
        if not PyBuffer_IsContiguous(&source, b"C"):
            return None
        planes = Planes(source.shape[source.ndim - 2], source.shape[source.ndim - 1])
        if source.ndim == 2:
            return alone if fill_bbbv(planes, <uint8_t*>source.buf, &alone, 1) else None
        each = counts = np.empty(source.shape[0], np.int64)
        if len(counts) and not fill_bbbv(planes, <uint8_t*>source.buf, &each[0], len(counts)):
            return None
        return counts
    finally:
        PyBuffer_Release(&source)


cdef bint fill_bbbv(Planes planes, const uint8_t* masks, int64_t* out, Py_ssize_t count) except -1:
    cdef Poller poller = Poller(0)
    cdef Py_ssize_t k
    with nogil:
        for k in range(count):
            check_interrupt(&poller, 16 * planes.words)
            if not planes.load(masks + k * planes.height * planes.width):
                return False
            out[k] = planes.bbbv()
    return True


def solved_bbbv(const uint8_t[:, ::1] mask, const uint8_t[:, ::1] is_open):
    """The open lone cells, and the openings that are open with all their rim."""
    cdef Planes planes = Planes(mask.shape[0], mask.shape[1])
    cdef uint64_t* to_open = planes.spare
    cdef int k, solved
    with nogil:
        planes.load(&mask[0, 0])
        planes.classify()
        solved = planes.count_groups(planes.zeros) + planes.count_cells(planes.lone)
        simd.pack_cells(&is_open[0, 0], planes.height, planes.width, to_open)
        for k in range(planes.words):
            to_open[k] = planes.inside[k] & ~(to_open[k] | planes.mines[k])
            planes.lone[k] &= to_open[k]
        solved -= planes.count_cells(planes.lone)
        planes.spread(to_open, to_open)
        solved -= count_groups_meeting(planes, to_open)
    return solved


cdef int count_groups_meeting(Planes planes, const uint64_t* plane) noexcept nogil:
    """Of the groups last counted, those with a cell in `plane`. It merges them as it goes."""
    cdef int run, bit, root, merged = -1, count = 0
    for run in range(planes.runs):
        for bit in range(planes.edges[2 * run], planes.edges[2 * run + 1]):
            if has(plane, bit):
                root = root_of(planes.parents, run)
                if root != merged:
                    if merged < 0:
                        merged = root
                    planes.parents[root] = merged
                    count += 1
                break
    return count
