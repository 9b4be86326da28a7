# A region is a set of covered cells, other than proved mines, that touch or share a clue. No number
# in one says anything of another, so each that has no safe cell needs a guess of its own. They are
# found by connected-component labelling of the runs in each row.
#
# A region's size counts the clues that join it. Its risk and safe cells are those of its selected
# cells, and with none of those its risk is a half. Two regions whose joining clues touch are taken
# for one, which is rare in play.

from libc.stdint cimport int32_t, uint16_t, uint64_t

from deminer._kernel.core.base.workspace cimport Workspace, take
from deminer._kernel.core.guessing cimport inputs
from deminer._kernel.core.guessing.input_planes cimport CERTAIN, InputPlanes
from deminer._kernel.core.guessing.inputs cimport CellFeatures, has_deep_neighbour, squash
from deminer._kernel.core.simd.dispatch cimport simd


cdef enum:
    SMALL = 6  # cells
    HALF = 32768
    MOST_SAFE = 8  # cells that are counted


cdef struct Run:  # of a region's cells in one row. The region's first run holds its totals.
    int32_t parent, size
    uint16_t lowest  # risk, less 1, so that a safe cell's wraps to the top
    uint16_t safe, category  # its safe cells, and the value of SPARSE_REGION


cdef struct RunList:
    int count
    int32_t* bounds  # each run's first cell, and the one past its last
    Run* runs


cdef inline int take_run_list(RunList* run_list, Workspace* work, size_t cells) except -1 nogil:
    run_list.bounds = <int32_t*>take(work, cells * sizeof(int32_t))
    run_list.runs = <Run*>take(work, cells // 2 * sizeof(Run))
    return 0


cdef inline void add_region_features(
    RunList* run_list, const InputPlanes* planes, uint16_t interior_risk, const int32_t* cells,
    int count, int32_t* roots, CellFeatures* per_cell, float* board,
) noexcept nogil:
    """`roots` is scratch, with room for each of the cells."""
    cdef Run* region
    cdef Py_ssize_t index, run = 0
    cdef uint16_t risk, deep_risk
    run_list.count = simd.list_runs(planes, run_list.bounds)
    _join_runs(run_list, planes.stride)
    for index in range(count):
        run += run_list.bounds[2 * run + 1] <= cells[index]  # the usual step, without a branch
        while run_list.bounds[2 * run + 1] <= cells[index]:
            run += 1
        roots[index] = run_list.runs[run].parent
        region, risk = &run_list.runs[roots[index]], planes.risk[cells[index]]
        deep_risk = interior_risk * has_deep_neighbour(&per_cell[index])
        region.lowest = min(region.lowest, <uint16_t>(risk - 1), <uint16_t>(deep_risk - 1))
        region.safe += risk == 0
    _sum_up_regions(run_list, board)
    for index in range(count):
        region, risk = &run_list.runs[roots[index]], planes.risk[cells[index]]
        per_cell[index].sparse[inputs.SPARSE_REGION] += region.category
        per_cell[index].dense[inputs.DENSE_REGION_LOWEST_RISK] = region.lowest >> 8
        per_cell[index].dense[inputs.DENSE_NEAR_REGION_SAFEST] = (risk != 0) * (
            128 - min(<uint16_t>(risk - 1 - region.lowest) >> 6, 128)
        )


cdef inline void _join_runs(RunList* run_list, int stride) noexcept nogil:
    """Union-find. Each run's parent ends as its region's first run."""
    cdef const int32_t* bounds = run_list.bounds
    cdef Run* runs = run_list.runs
    cdef Py_ssize_t run, above = 0, other, own, root
    for run in range(run_list.count):
        runs[run], own = Run(run, 0, CERTAIN, 0, 0), run
        above += bounds[2 * above + 1] < bounds[2 * run] - stride
        while bounds[2 * above + 1] < bounds[2 * run] - stride:
            above += 1
        other = above
        while bounds[2 * other] <= bounds[2 * run + 1] - stride:
            root = other
            while runs[root].parent != root:
                runs[root].parent = runs[runs[root].parent].parent
                root = runs[root].parent
            runs[max(own, root)].parent = min(own, root)
            own, other = min(own, root), other + 1
    for run in range(run_list.count):
        root = runs[run].parent = runs[runs[run].parent].parent
        runs[root].size += bounds[2 * run + 1] - bounds[2 * run]


cdef inline uint64_t _rank(const Run* region) noexcept nogil:
    """Regions that tie in this are alike in every feature."""
    return <uint64_t>region.size << 32 | <uint64_t>region.safe << 16 | region.lowest


cdef inline void _sum_up_regions(RunList* run_list, float* board) noexcept nogil:
    cdef Run largest = Run(0, 0, 0, 0, 0)
    cdef Run* region
    cdef double count = 0, cells = 0, small_risks = 0, large_risks = 0, risk
    cdef int run, size, standing
    for run in range(run_list.count):
        region = &run_list.runs[run]
        if region.size:
            count, cells = count + 1, cells + region.size
            small_risks += _risk_now(region) * (region.size <= SMALL)
            large_risks += _risk_now(region) * (region.size > SMALL)
            if _rank(region) > _rank(&largest):
                largest = region[0]
    for run in range(run_list.count):
        region = &run_list.runs[run]
        size = region.size
        if size:
            standing = (count > 1) + (_rank(region) < _rank(&largest))
            region.category = 24 * standing + 8 * min(region.safe, 2) + (
                (size > 2) + (size > 4) + (size > 8) + (size > 16) + (size > 32) + (size > 64)
                + (size > 160)
            )

    risk = _risk_now(&largest)
    board[inputs.BOARD_SMALL_MAIN_REGION] = 24.0 / (12 + largest.size)
    board[inputs.BOARD_MAIN_SAFE_CELLS] = min(largest.safe, <int>MOST_SAFE) * 0.25
    board[inputs.BOARD_MAIN_LOWEST_RISK] = min(largest.lowest, <int>HALF) * (3.0 / HALF)
    board[inputs.BOARD_MAIN_LOWEST_RISK_NOW] = 6 * risk
    board[inputs.BOARD_OTHER_REGIONS] = squash(max(count - 1, 0.0) / 2)
    board[inputs.BOARD_OTHER_REGION_CELLS] = squash((cells - largest.size) / 30)
    small_risks -= risk * (largest.size <= SMALL)
    large_risks -= risk * (largest.size > SMALL)
    board[inputs.BOARD_SMALL_REGION_RISKS] = squash(3 * small_risks)
    board[inputs.BOARD_LARGE_REGION_RISKS] = squash(6 * large_risks)


cdef inline double _risk_now(const Run* region) noexcept nogil:
    """A multiple of 1/65,536, so that sums are exact."""
    return (region.safe == 0) * min(region.lowest, <int>HALF) * (0.5 / HALF)
