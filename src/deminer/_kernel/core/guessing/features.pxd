# Feature extraction: a position as the networks see it. That is a few features of the whole board,
# and those of each selected cell. They depend on the position alone, and not on the way to it.

from libc.stdint cimport int32_t, uint16_t, uint8_t

from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.count cimport ModelCount
from deminer._kernel.core.guessing.effort cimport Effort
from deminer._kernel.core.guessing.input_planes cimport InputPlanes
from deminer._kernel.core.guessing.inputs cimport BOARD_FEATURES, CellFeatures
from deminer._kernel.core.guessing.region_features cimport RunList
from deminer._kernel.core.logic.knowledge cimport Knowledge


cdef enum:
    MOST_CELLS = 1024  # that are selected; any more are left out
    NEAR = 8  # rows or columns from a focus
    RISK_BUCKETS = 4093  # a prime, so that halves, quarters and eighths do not collide


cdef struct Features:
    float board[BOARD_FEATURES]
    int count  # of the selected cells
    int32_t cells[MOST_CELLS]
    CellFeatures per_cell[MOST_CELLS]
    int useful_safe  # safe cells beside an uncertain one
    int uncertain  # cells
    uint16_t lowest  # the risk of the safest uncertain cell
    int edges, corners  # cells of the interior that lie on one
    int focus  # 0, or a cell: then only those NEAR it are selected
    InputPlanes planes
    RunList run_list
    # A hash table of how many one-cell boxes have each risk. A collision only blurs a feature.
    uint8_t risk_counts[RISK_BUCKETS]


# Take the planes from the workspace's stack.
cdef int take_planes(Features* features, const Knowledge* known, Workspace* work) except -1 nogil

cdef void focus_on(Features* features, const Knowledge* known, int cell) noexcept nogil

# Select the frontier, the safe cells beside an uncertain one, and the interior cells with few
# uncertain neighbours. `counts` has its marginals, and is that of `known` with the cell `opened`
# open too, unless that is 0.
cdef void extract_value_features(
    Features* features, const Knowledge* known, const ModelCount* counts, int opened
) noexcept nogil

# Select the cells that are nearly as safe as the safest.
cdef void extract_policy_features(
    Features* features, const Knowledge* known, const ModelCount* counts, const Effort* effort
) noexcept nogil


cdef inline float relative_safety(const Features* features, int index) noexcept nogil:
    """A selected cell's safety, in percent of the safest cell's."""
    return <float>(100 * (65536 - features.planes.risk[features.cells[index]])) / (
        65536 - features.lowest
    )
