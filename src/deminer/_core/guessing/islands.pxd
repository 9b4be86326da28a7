# An island is a set of covered cells that touch, or share a clue, less the proved mines. No number
# carries news from one to another, so each that has no safe cell will want a guess of its own. The
# largest is the mainland.

from libc.stdint cimport int32_t, uint16_t, uint64_t

from deminer._core.base.bits cimport lowest_bit
from deminer._core.base.workspace cimport Workspace, take
from deminer._core.guessing cimport inputs
from deminer._core.guessing.canvas cimport CERTAIN, Canvas, nonzero_among_64
from deminer._core.guessing.inputs cimport Traits, has_deep_neighbour, tame


cdef enum:
    ISLET = 6  # cells
    HALF = 32768
    MOST_SAFE = 8  # cells that are counted


cdef struct Strip:  # of land in one row. An island's first strip speaks for it.
    int32_t parent, size
    uint16_t lowest  # risk, less 1, so that a safe cell's wraps round
    uint16_t safe, tag


cdef struct Chart:
    int count
    int32_t* bounds  # each strip's first cell, and the one past its last
    Strip* strips


cdef inline int take_chart(Chart* chart, Workspace* work, size_t cells) except -1 nogil:
    chart.bounds = <int32_t*>take(work, cells * sizeof(int32_t))
    chart.strips = <Strip*>take(work, cells // 2 * sizeof(Strip))
    return 0


cdef inline void describe_islands(
    Chart* chart, const Canvas* canvas, uint16_t interior_risk, const int32_t* cells, int count,
    int32_t* homes, Traits* traits, float* figures,
) noexcept nogil:
    """`homes` is scratch, with room for each of the cells."""
    cdef Strip* island
    cdef int index, strip = 0
    cdef uint16_t risk, deep_risk
    _find_strips(chart, canvas)
    _join_strips(chart, canvas.stride)
    for index in range(count):
        while chart.bounds[2 * strip + 1] <= cells[index]:
            strip += 1
        homes[index] = chart.strips[strip].parent
        island, risk = &chart.strips[homes[index]], canvas.risk[cells[index]]
        deep_risk = interior_risk * has_deep_neighbour(&traits[index])
        island.lowest = min(island.lowest, <uint16_t>(risk - 1), <uint16_t>(deep_risk - 1))
        island.safe += risk == 0
    _sum_up_islands(chart, figures)
    for index in range(count):
        island, risk = &chart.strips[homes[index]], canvas.risk[cells[index]]
        traits[index].tags[inputs.TAG_ISLAND] += island.tag
        traits[index].reals[inputs.REAL_ISLAND_LOWEST_RISK] = island.lowest >> 8
        traits[index].reals[inputs.REAL_NEAR_ISLANDS_SAFEST] = (risk != 0) * (
            128 - min(<uint16_t>(risk - 1 - island.lowest) >> 6, 128)
        )


cdef inline void _find_strips(Chart* chart, const Canvas* canvas) noexcept nogil:
    cdef Py_ssize_t first = canvas.first
    cdef uint64_t land, shores, carry = 0
    cdef int count = 0
    while first <= canvas.last:
        land = nonzero_among_64(canvas.land + first, canvas.last - first)
        shores, carry = land ^ (land << 1 | carry), land >> 63
        while shores:
            chart.bounds[count] = first + lowest_bit(shores)
            count += 1
            shores &= shores - 1
        first += 64
    chart.count = count // 2


cdef inline void _join_strips(Chart* chart, int stride) noexcept nogil:
    """Union and find. Each strip's parent ends as its island's first."""
    cdef const int32_t* bounds = chart.bounds
    cdef Strip* strips = chart.strips
    cdef int strip, above = 0, other, own, root
    for strip in range(chart.count):
        strips[strip], own = Strip(strip, 0, CERTAIN, 0, 0), strip
        while bounds[2 * above + 1] < bounds[2 * strip] - stride:
            above += 1
        other = above
        while bounds[2 * other] <= bounds[2 * strip + 1] - stride:
            root = other
            while strips[root].parent != root:
                strips[root].parent = strips[strips[root].parent].parent
                root = strips[root].parent
            strips[max(own, root)].parent = min(own, root)
            own, other = min(own, root), other + 1
    for strip in range(chart.count):
        root = strips[strip].parent = strips[strips[strip].parent].parent
        strips[root].size += bounds[2 * strip + 1] - bounds[2 * strip]


cdef inline uint64_t _rank(const Strip* island) noexcept nogil:
    """Islands that tie in this are alike in every figure."""
    return <uint64_t>island.size << 32 | <uint64_t>island.safe << 16 | island.lowest


cdef inline void _sum_up_islands(Chart* chart, float* figures) noexcept nogil:
    cdef Strip mainland = Strip(0, 0, 0, 0, 0)
    cdef Strip* island
    cdef double count = 0, cells = 0, islet_risks = 0, other_risks = 0, risk
    cdef int strip, size, standing
    for strip in range(chart.count):
        island = &chart.strips[strip]
        if island.size:
            count, cells = count + 1, cells + island.size
            islet_risks += _risk_now(island) * (island.size <= ISLET)
            other_risks += _risk_now(island) * (island.size > ISLET)
            if _rank(island) > _rank(&mainland):
                mainland = island[0]
    for strip in range(chart.count):
        island = &chart.strips[strip]
        size = island.size
        if size:
            standing = (count > 1) + (_rank(island) < _rank(&mainland))
            island.tag = 24 * standing + 8 * min(island.safe, 2) + (
                (size > 2) + (size > 4) + (size > 8) + (size > 16) + (size > 32) + (size > 64)
                + (size > 160)
            )

    risk = _risk_now(&mainland)
    figures[inputs.FIGURE_MAINLAND_CELLS] = 24.0 / (12 + mainland.size)
    figures[inputs.FIGURE_MAINLAND_SAFE_CELLS] = min(mainland.safe, <int>MOST_SAFE) * 0.25
    figures[inputs.FIGURE_MAINLAND_RISK] = min(mainland.lowest, <int>HALF) * (3.0 / HALF)
    figures[inputs.FIGURE_MAINLAND_RISK_NOW] = 6 * risk
    figures[inputs.FIGURE_ISLANDS] = tame(max(count - 1, 0.0) / 2)
    figures[inputs.FIGURE_ISLAND_CELLS] = tame((cells - mainland.size) / 30)
    figures[inputs.FIGURE_ISLET_RISKS] = tame(3 * (islet_risks - risk * (mainland.size <= ISLET)))
    figures[inputs.FIGURE_ISLAND_RISKS] = tame(6 * (other_risks - risk * (mainland.size > ISLET)))


cdef inline double _risk_now(const Strip* island) noexcept nogil:
    """In whole 65,536ths, so that sums are exact."""
    return (island.safe == 0) * min(island.lowest, <int>HALF) * (0.5 / HALF)
