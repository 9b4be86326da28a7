# Draws layouts of mines. What a key draws is frozen; `pure/generate.py` states it.

from libc.stdint cimport uint64_t, uint8_t

from deminer._kernel.core.base.interrupt cimport Poller


# What to draw. The caller has checked that the click is on the board and that the mines fit.
ctypedef struct BoardSpec:
    int height
    int width
    int mines
    int row  # of the first click
    int col
    int radius  # cells this near the click stay free: -1 for "any", 0 for "safe", 1 for "opening"
    uint64_t seed


# Overwrites `mask`, height * width bytes in row-major order, with 1 for a mine and 0 for none.
# Attempt 0 is the board `generate(level, (row, col), start=..., seed=seed, index=index)`.
# It needs no other memory, and fails only when it is interrupted.
cdef int draw(
    const BoardSpec* deal, uint64_t index, uint64_t attempt, uint8_t* mask, Poller* poller
) except -1 nogil


ctypedef struct Draw:  # the arguments of a `draw`
    BoardSpec deal
    uint64_t index, attempt


cdef enum:
    MOST_CELLS_SIDE_BY_SIDE = 1 << 12  # so that all the masks stay in the nearest cache


# The same for DRAWS boards of one such small shape, side by side, into a stack of masks.
cdef int draw_several(const Draw* draws, uint8_t* masks, Poller* poller) except -1 nogil


cdef inline Draw as_draw(const BoardSpec* deal, uint64_t index, uint64_t attempt) noexcept nogil:
    cdef Draw wanted
    wanted.deal, wanted.index, wanted.attempt = deal[0], index, attempt
    return wanted


cdef inline int list_spared(const BoardSpec* deal, int* spared) noexcept nogil:
    """Write the cells that stay free, at most nine, and return how many they are."""
    cdef int top = max(deal.row - deal.radius, 0)
    cdef int bottom = min(deal.row + deal.radius + 1, deal.height)
    cdef int left = max(deal.col - deal.radius, 0)
    cdef int right = min(deal.col + deal.radius + 1, deal.width)
    cdef int row, col, count = 0
    for row in range(top, bottom):
        for col in range(left, right):
            spared[count] = row * deal.width + col
            count += 1
    return count
