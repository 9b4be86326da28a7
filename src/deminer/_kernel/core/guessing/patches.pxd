# A patch is a set of touching cells of a sketch. A small one that is cut off from the interior
# will hear no news from afar, and so is likely to cost a guess of its own.

from libc.stdint cimport int32_t, uint16_t

from deminer._kernel.core.guessing.canvas cimport CERTAIN, Canvas
from deminer._kernel.core.guessing.features cimport MOST_CELLS
from deminer._kernel.core.guessing.inputs cimport (
    REAL_PATCH_LOWEST_RISK, REAL_PATCH_SHARE, TAG_PATCH, TAG_PATCH_MINES, Traits, has_deep_neighbour
)


cdef enum:  # places in a ring
    NORTH_WEST, NORTH, NORTH_EAST, WEST


cdef enum:  # flags
    HAS_SAFE_CELL = 1
    IS_OPEN = 2


cdef struct Patch:
    int32_t mines  # in 65,536ths
    uint16_t size, flags
    uint16_t lowest  # risk, less 1, so that a safe cell's wraps round
    uint16_t tag, mines_tag, share


cdef inline void describe_patches(
    const Canvas* canvas, const int32_t* cells, int count, Traits* traits
) noexcept nogil:
    cdef uint16_t parents[MOST_CELLS + 1]
    cdef uint16_t numbers[MOST_CELLS + 1]  # of each cell's patch
    cdef Patch patches[MOST_CELLS + 1]
    cdef Patch* patch
    cdef Py_ssize_t index, found = 0
    cdef uint16_t risk
    _join_touching(traits, count, parents)
    for index in range(1, count + 1):
        # A parent comes before its children, and a patch's first cell is its own parent.
        patches[found] = Patch(0, 0, 0, CERTAIN, 0, 0, 0)
        numbers[index] = found
        numbers[index] = numbers[parents[index]]
        found += parents[index] == index
        patch, risk = &patches[numbers[index]], canvas.risk[cells[index - 1]]
        patch.size += 1
        patch.mines += risk
        patch.lowest = min(patch.lowest, <uint16_t>(risk - 1))
        patch.flags |= (risk == 0) * HAS_SAFE_CELL
        patch.flags |= has_deep_neighbour(&traits[index - 1]) * IS_OPEN
    for index in range(found):
        _tag_patch(&patches[index])
    for index in range(count):
        patch = &patches[numbers[index + 1]]
        traits[index].tags[TAG_PATCH] += patch.tag
        traits[index].tags[TAG_PATCH_MINES] += patch.mines_tag
        traits[index].reals[REAL_PATCH_SHARE] = patch.share
        traits[index].reals[REAL_PATCH_LOWEST_RISK] = patch.lowest >> 8


cdef inline void _join_touching(const Traits* traits, int count, uint16_t* parents) noexcept nogil:
    """Union and find, in reading order, counting cells from 1."""
    cdef const uint16_t* beside
    cdef Py_ssize_t index, left, right
    for index in range(1, count + 1):
        beside = &traits[index - 1].neighbours[0]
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


cdef inline void _tag_patch(Patch* patch) noexcept nogil:
    cdef int size = patch.size, lowest = patch.lowest, mines = (patch.mines + 32768) >> 16
    cdef int shape = min(size - 1, 4) + (size > 6) + (size > 9) + (size > 15)
    cdef bint is_whole = abs(patch.mines - (mines << 16)) <= size  # but for rounding
    if patch.flags & IS_OPEN:
        shape = 8 + (size > 6)
    # The steps lie just under a fifth, a third and a half.
    patch.tag = 8 * shape + 4 * (patch.flags & HAS_SAFE_CELL) + (
        (lowest > 12900) + (lowest > 21300) + (lowest > 31900)
    )
    patch.mines_tag = 8 * shape + 4 * is_whole + (mines > 1) + (mines > 2) + (mines > 4)
    patch.share = 255 // size
