# A tract is a set of covered cells, other than proved mines, that touch or share a clue. No number
# carries news from one to another, so each that has no safe cell will want a guess of its own. The
# largest is the mainland.
#
# A tract's size counts the clues that join it. Its risk and safe cells are those of its described
# cells, and with none of those it counts as an even chance. Two tracts whose joining clues touch
# are taken for one, which is rare in play.

from libc.stdint cimport int32_t, uint16_t, uint64_t

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.base.workspace cimport Workspace, take
from deminer._kernel.core.guessing cimport inputs
from deminer._kernel.core.guessing.canvas cimport CERTAIN, Canvas, nonzero_among_64
from deminer._kernel.core.guessing.inputs cimport Traits, has_deep_neighbour, tame


cdef enum:
    SMALL = 6  # cells
    HALF = 32768
    MOST_SAFE = 8  # cells that are counted


cdef struct Span:  # of land in one row. A tract's first span speaks for it.
    int32_t parent, size
    uint16_t lowest  # risk, less 1, so that a safe cell's wraps round
    uint16_t safe, tag


cdef struct Chart:
    int count
    int32_t* bounds  # each span's first cell, and the one past its last
    Span* spans


cdef inline int take_chart(Chart* chart, Workspace* work, size_t cells) except -1 nogil:
    chart.bounds = <int32_t*>take(work, cells * sizeof(int32_t))
    chart.spans = <Span*>take(work, cells // 2 * sizeof(Span))
    return 0


cdef inline void describe_tracts(
    Chart* chart, const Canvas* canvas, uint16_t interior_risk, const int32_t* cells, int count,
    int32_t* homes, Traits* traits, float* figures,
) noexcept nogil:
    """`homes` is scratch, with room for each of the cells."""
    cdef Span* tract
    cdef Py_ssize_t index, span = 0
    cdef uint16_t risk, deep_risk
    _find_spans(chart, canvas)
    _join_spans(chart, canvas.stride)
    for index in range(count):
        span += chart.bounds[2 * span + 1] <= cells[index]  # the usual step, without a branch
        while chart.bounds[2 * span + 1] <= cells[index]:
            span += 1
        homes[index] = chart.spans[span].parent
        tract, risk = &chart.spans[homes[index]], canvas.risk[cells[index]]
        deep_risk = interior_risk * has_deep_neighbour(&traits[index])
        tract.lowest = min(tract.lowest, <uint16_t>(risk - 1), <uint16_t>(deep_risk - 1))
        tract.safe += risk == 0
    _sum_up_tracts(chart, figures)
    for index in range(count):
        tract, risk = &chart.spans[homes[index]], canvas.risk[cells[index]]
        traits[index].tags[inputs.TAG_TRACT] += tract.tag
        traits[index].reals[inputs.REAL_TRACT_LOWEST_RISK] = tract.lowest >> 8
        traits[index].reals[inputs.REAL_NEAR_TRACTS_SAFEST] = (risk != 0) * (
            128 - min(<uint16_t>(risk - 1 - tract.lowest) >> 6, 128)
        )


cdef inline void _find_spans(Chart* chart, const Canvas* canvas) noexcept nogil:
    cdef Py_ssize_t first = canvas.first
    cdef uint64_t land, shores, carry = 0
    cdef Py_ssize_t count = 0
    while first <= canvas.last:
        land = nonzero_among_64(canvas.land + first, canvas.last - first)
        shores, carry = land ^ (land << 1 | carry), land >> 63
        while shores:
            chart.bounds[count] = first + lowest_bit(shores)
            count += 1
            shores &= shores - 1
        first += 64
    chart.count = count // 2


cdef inline void _join_spans(Chart* chart, int stride) noexcept nogil:
    """Union and find. Each span's parent ends as its tract's first."""
    cdef const int32_t* bounds = chart.bounds
    cdef Span* spans = chart.spans
    cdef Py_ssize_t span, above = 0, other, own, root
    for span in range(chart.count):
        spans[span], own = Span(span, 0, CERTAIN, 0, 0), span
        above += bounds[2 * above + 1] < bounds[2 * span] - stride
        while bounds[2 * above + 1] < bounds[2 * span] - stride:
            above += 1
        other = above
        while bounds[2 * other] <= bounds[2 * span + 1] - stride:
            root = other
            while spans[root].parent != root:
                spans[root].parent = spans[spans[root].parent].parent
                root = spans[root].parent
            spans[max(own, root)].parent = min(own, root)
            own, other = min(own, root), other + 1
    for span in range(chart.count):
        root = spans[span].parent = spans[spans[span].parent].parent
        spans[root].size += bounds[2 * span + 1] - bounds[2 * span]


cdef inline uint64_t _rank(const Span* tract) noexcept nogil:
    """Tracts that tie in this are alike in every figure."""
    return <uint64_t>tract.size << 32 | <uint64_t>tract.safe << 16 | tract.lowest


cdef inline void _sum_up_tracts(Chart* chart, float* figures) noexcept nogil:
    cdef Span mainland = Span(0, 0, 0, 0, 0)
    cdef Span* tract
    cdef double count = 0, cells = 0, small_risks = 0, large_risks = 0, risk
    cdef int span, size, standing
    for span in range(chart.count):
        tract = &chart.spans[span]
        if tract.size:
            count, cells = count + 1, cells + tract.size
            small_risks += _risk_now(tract) * (tract.size <= SMALL)
            large_risks += _risk_now(tract) * (tract.size > SMALL)
            if _rank(tract) > _rank(&mainland):
                mainland = tract[0]
    for span in range(chart.count):
        tract = &chart.spans[span]
        size = tract.size
        if size:
            standing = (count > 1) + (_rank(tract) < _rank(&mainland))
            tract.tag = 24 * standing + 8 * min(tract.safe, 2) + (
                (size > 2) + (size > 4) + (size > 8) + (size > 16) + (size > 32) + (size > 64)
                + (size > 160)
            )

    risk = _risk_now(&mainland)
    figures[inputs.FIGURE_MAINLAND_CELLS] = 24.0 / (12 + mainland.size)
    figures[inputs.FIGURE_MAINLAND_SAFE_CELLS] = min(mainland.safe, <int>MOST_SAFE) * 0.25
    figures[inputs.FIGURE_MAINLAND_RISK] = min(mainland.lowest, <int>HALF) * (3.0 / HALF)
    figures[inputs.FIGURE_MAINLAND_RISK_NOW] = 6 * risk
    figures[inputs.FIGURE_TRACTS] = tame(max(count - 1, 0.0) / 2)
    figures[inputs.FIGURE_TRACT_CELLS] = tame((cells - mainland.size) / 30)
    small_risks -= risk * (mainland.size <= SMALL)
    large_risks -= risk * (mainland.size > SMALL)
    figures[inputs.FIGURE_SMALL_TRACT_RISKS] = tame(3 * small_risks)
    figures[inputs.FIGURE_LARGE_TRACT_RISKS] = tame(6 * large_risks)


cdef inline double _risk_now(const Span* tract) noexcept nogil:
    """A multiple of 1/65,536, so that sums are exact."""
    return (tract.safe == 0) * min(tract.lowest, <int>HALF) * (0.5 / HALF)
