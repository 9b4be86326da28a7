# A position as the fitted networks see it: a few figures for the whole board, and a description
# of each cell that matters. It depends on the position alone, and not on the way to it.

from libc.stdint cimport int32_t, uint8_t, uint16_t

from deminer._kernel.core.counting.count cimport Census
from deminer._kernel.core.logic.knowledge cimport Knowledge
from deminer._kernel.core.guessing.canvas cimport Canvas
from deminer._kernel.core.guessing.effort cimport Effort
from deminer._kernel.core.guessing.inputs cimport FIGURES, Traits
from deminer._kernel.core.guessing.tracts cimport Chart
from deminer._kernel.core.base.workspace cimport Workspace


cdef enum:
    MOST_CELLS = 1024  # any more are left out
    NEAR = 8  # rows or columns from a focus
    TALLIES = 4093  # a prime, so that halves, quarters and eighths fall apart


cdef struct Sketch:
    float figures[FIGURES]
    int count
    int32_t cells[MOST_CELLS]
    Traits traits[MOST_CELLS]
    int useful_safe  # safe cells beside an uncertain one
    int uncertain
    uint16_t lowest  # the chance of the safest uncertain cell
    int edges, corners  # of the interior
    int focus  # 0, or a cell: then only those NEAR it are described
    Canvas canvas
    Chart chart
    # The boxes of one cell, by their chance modulo TALLIES. It is only a hint, so it may wrap.
    uint8_t lone_cells[TALLIES]


# Take the planes from the workspace's stack.
cdef int prepare(Sketch* sketch, const Knowledge* known, Workspace* work) except -1 nogil

cdef void focus_on(Sketch* sketch, const Knowledge* known, int cell) noexcept nogil

# Describe the cells on which the chance to win depends. `census` has its chances, and is that
# of `known` with the cell `opened` open too, unless that is 0.
cdef void sketch_position(
    Sketch* sketch, const Knowledge* known, const Census* census, int opened
) noexcept nogil

# Describe the cells that may be worth a guess.
cdef void sketch_candidates(
    Sketch* sketch, const Knowledge* known, const Census* census, const Effort* effort
) noexcept nogil


cdef inline float relative_safety(const Sketch* sketch, int index) noexcept nogil:
    """A described cell's safety, in percent of the safest cell's."""
    return <float>(100 * (65536 - sketch.canvas.risk[sketch.cells[index]])) / (
        65536 - sketch.lowest
    )
