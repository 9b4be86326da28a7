"""Draws layouts of mines."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from deminer._core.pulse cimport Pulse, beat
from deminer._core.rng cimport FOR_BOARDS, Rng, below, stream


cdef enum:
    MINES_BETWEEN_BEATS = 1 << 16


cdef int draw(
    const Deal* deal, uint64_t index, uint64_t attempt, uint8_t* mask, Pulse* pulse
) except -1 nogil:
    cdef Rng rng = stream(FOR_BOARDS, deal.seed, index, attempt)
    cdef int cells = deal.height * deal.width
    cdef int[9] spared
    cdef int spared_count = list_spared(deal, spared)
    cdef uint32_t room = cells - spared_count
    cdef uint32_t last = room - deal.mines
    cdef uint32_t stop, cell
    cdef int i

    memset(mask, 0, cells)
    beat(pulse, 16 + cells // 16)
    while last < room:
        stop = min(room, last + <uint32_t>MINES_BETWEEN_BEATS)
        beat(pulse, stop - last)
        # Floyd's step, with no branch to mispredict: a pick that is taken passes to `last`.
        while last < stop:
            cell = below(&rng, last + 1)
            mask[last] = mask[cell]
            mask[cell] = 1
            last += 1

    for i in range(spared_count):
        mask[room + i] = mask[spared[i]]
        mask[spared[i]] = 0
    return 0


cdef inline int list_spared(const Deal* deal, int* spared) noexcept nogil:
    cdef int top = max(deal.row - deal.reach, 0)
    cdef int bottom = min(deal.row + deal.reach + 1, deal.height)
    cdef int left = max(deal.col - deal.reach, 0)
    cdef int right = min(deal.col + deal.reach + 1, deal.width)
    cdef int row, col, count = 0
    for row in range(top, bottom):
        for col in range(left, right):
            spared[count] = row * deal.width + col
            count += 1
    return count


def fill(
    uint8_t[:, :, ::1] out, int mines, first_click, int reach, uint64_t seed, uint64_t index
):
    """Draw boards `index`, `index + 1`, ... into the stack `out`."""
    cdef Deal deal = Deal(
        out.shape[1], out.shape[2], mines, first_click[0], first_click[1], reach, seed
    )
    cdef Pulse pulse = Pulse(0)
    cdef Py_ssize_t k
    with nogil:
        for k in range(out.shape[0]):
            draw(&deal, index + k, 0, &out[k, 0, 0], &pulse)
