"""How much work a board is to clear."""

from libc.stdint cimport int64_t, uint64_t, uint8_t

from deminer._kernel.core.base.interrupt cimport Poller, check_interrupt
from deminer._kernel.core.boards.planes cimport Planes, has, root_of
from deminer._kernel.core.boards.zini cimport count_zini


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


def fill_bbbv(const uint8_t[:, :, ::1] masks, int64_t[::1] out):
    """Write the 3BV of each mask of a stack."""
    cdef Planes planes = Planes(masks.shape[1], masks.shape[2])
    cdef Poller poller = Poller(0)
    cdef Py_ssize_t k
    with nogil:
        for k in range(masks.shape[0]):
            check_interrupt(&poller, 16 * planes.words)
            planes.load(&masks[k, 0, 0])
            out[k] = planes.bbbv()


def solved_bbbv(const uint8_t[:, ::1] mask, const uint8_t[:, ::1] is_open):
    """The open lone cells, and the openings that are open with all their rim."""
    cdef Planes planes = Planes(mask.shape[0], mask.shape[1])
    cdef uint64_t* to_open = planes.spare
    cdef int k, solved
    with nogil:
        planes.load(&mask[0, 0])
        solved = planes.bbbv()
        planes.pack(&is_open[0, 0], to_open)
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
