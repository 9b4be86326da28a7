# Draws layouts of mines. What a key draws is frozen; `pure/generate.py` states it.

from libc.stdint cimport uint8_t, uint64_t

from deminer._kernel.core.base.pulse cimport Pulse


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
# It needs no other memory, and fails only when the pulse is told to stop.
cdef int draw(
    const BoardSpec* deal, uint64_t index, uint64_t attempt, uint8_t* mask, Pulse* pulse
) except -1 nogil
