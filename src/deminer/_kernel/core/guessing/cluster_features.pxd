# A cluster is a connected group of selected cells. A small one that is cut off from the interior
# learns nothing from moves elsewhere, and so is likely to cost a guess of its own.

from libc.stdint cimport int32_t, uint16_t

from deminer._kernel.core.guessing.features cimport MOST_CELLS
from deminer._kernel.core.guessing.input_planes cimport CERTAIN, InputPlanes
from deminer._kernel.core.guessing.inputs cimport (
    DENSE_CLUSTER_LOWEST_RISK, DENSE_CLUSTER_SHARE, SPARSE_CLUSTER, SPARSE_CLUSTER_MINES,
    CellFeatures, has_deep_neighbour
)


cdef enum:  # places in a ring
    NORTH_WEST, NORTH, NORTH_EAST, WEST


cdef enum:  # flags
    HAS_SAFE_CELL = 1
    IS_OPEN = 2  # It touches the rest of the interior.


cdef struct Cluster:
    int32_t mines  # expected, in 65,536ths
    uint16_t size, flags
    uint16_t lowest  # risk, less 1, so that a safe cell's wraps to the top
    uint16_t category, mines_category, share  # its cells' features


cdef inline void add_cluster_features(
    const InputPlanes* planes, const int32_t* cells, int count, CellFeatures* per_cell
) noexcept nogil:
    cdef uint16_t parents[MOST_CELLS + 1]
    cdef uint16_t numbers[MOST_CELLS + 1]  # of each cell's cluster
    cdef Cluster clusters[MOST_CELLS + 1]
    cdef Cluster* cluster
    cdef Py_ssize_t index, found = 0
    cdef uint16_t risk
    _join_touching(per_cell, count, parents)
    for index in range(1, count + 1):
        # A parent comes before its children, and a cluster's first cell is its own parent.
        clusters[found] = Cluster(0, 0, 0, CERTAIN, 0, 0, 0)
        numbers[index] = found
        numbers[index] = numbers[parents[index]]
        found += parents[index] == index
        cluster, risk = &clusters[numbers[index]], planes.risk[cells[index - 1]]
        cluster.size += 1
        cluster.mines += risk
        cluster.lowest = min(cluster.lowest, <uint16_t>(risk - 1))
        cluster.flags |= (risk == 0) * HAS_SAFE_CELL
        cluster.flags |= has_deep_neighbour(&per_cell[index - 1]) * IS_OPEN
    for index in range(found):
        _encode_cluster(&clusters[index])
    for index in range(count):
        cluster = &clusters[numbers[index + 1]]
        per_cell[index].sparse[SPARSE_CLUSTER] += cluster.category
        per_cell[index].sparse[SPARSE_CLUSTER_MINES] += cluster.mines_category
        per_cell[index].dense[DENSE_CLUSTER_SHARE] = cluster.share
        per_cell[index].dense[DENSE_CLUSTER_LOWEST_RISK] = cluster.lowest >> 8


cdef inline void _join_touching(
    const CellFeatures* per_cell, int count, uint16_t* parents
) noexcept nogil:
    """Union-find, in reading order, counting cells from 1."""
    cdef const uint16_t* beside
    cdef Py_ssize_t index, left, right
    for index in range(1, count + 1):
        beside = &per_cell[index - 1].neighbours[0]
        # Of the four earlier neighbours, only the north-east one can be apart from the others.
        left = max(max(beside[<int>NORTH_WEST], beside[<int>NORTH]), beside[<int>WEST])
        right = beside[<int>NORTH_EAST]
        parents[0] = index  # for a cell with none
        parents[index] = parents[max(left, right)]
        if left * right * (beside[<int>NORTH] == 0):  # one branch, and seldom taken
            while parents[left] != left:
                left = parents[left]
            while parents[right] != right:
                right = parents[right]
            parents[max(left, right)] = min(left, right)


cdef inline void _encode_cluster(Cluster* cluster) noexcept nogil:
    cdef int size = cluster.size, lowest = cluster.lowest, mines = (cluster.mines + 32768) >> 16
    cdef int shape = min(size - 1, 4) + (size > 6) + (size > 9) + (size > 15)
    cdef bint is_whole = abs(cluster.mines - (mines << 16)) <= size  # but for rounding
    if cluster.flags & IS_OPEN:
        shape = 8 + (size > 6)
    # The steps lie just under a fifth, a third and a half.
    cluster.category = 8 * shape + 4 * (cluster.flags & HAS_SAFE_CELL) + (
        (lowest > 12900) + (lowest > 21300) + (lowest > 31900)
    )
    cluster.mines_category = 8 * shape + 4 * is_whole + (mines > 1) + (mines > 2) + (mines > 4)
    cluster.share = 255 // size
