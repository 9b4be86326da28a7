"""Counts the layouts through each edge of the diagrams, by a forward and a backward pass."""

from libc.stdint cimport int64_t

from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.base.number cimport (
    Number, add, assign, assign_wide, is_zero, scaled, share, times, wide_over, wide_times, widen
)
from deminer._kernel.core.base.workspace cimport StackMark, spend, take, take_filled
from deminer._kernel.core.counting.component cimport Edge
from deminer._kernel.core.counting.listing cimport MOST_SOLUTIONS, weigh_solutions
from deminer._kernel.core.counting.tilting cimport (
    balancing_odds, can_tilt, drop_tails, join_tilted_interior, tilt, untilt_outside
)


cdef enum:
    PRODUCTS_FOR_AN_EDGE = 4  # in the currency of the work budget
    LEAST_SPAN_TO_TILT = 1500  # terms, in all the parts' series


cdef int count_exactly(ModelCount* counts, Workspace* work) except -1 nogil:
    cdef int outcome = count_layouts(counts, work)
    if outcome == COUNTED:
        find_marginals(counts, work)
    return outcome


cdef int count_layouts(ModelCount* counts, Workspace* work) except -1 nogil:
    if work.wide:
        return _count_layouts(counts, work, <Wide*>NULL)
    return _count_layouts(counts, work, <double*>NULL)


cdef int find_marginals(ModelCount* counts, Workspace* work) except -1 nogil:
    counts.proves = False
    if counts.tilt:
        return _find_marginals_tilted(counts, work)
    if work.wide:
        return _find_marginals(counts, work, <Wide*>NULL)
    return _find_marginals(counts, work, <double*>NULL)


cdef int _count_layouts(ModelCount* counts, Workspace* work, Number* kind) except -1 nogil:
    cdef int parts = counts.part_count, last = max(2 * parts - 2, 0), index
    cdef int64_t span = 0
    cdef Series* series = <Series*>take(work, (last + 1) * sizeof(Series))
    counts.series, counts.tilt = series, 0
    for index in range(parts):
        _forward_pass(&counts.parts[index], work, &series[index], kind)
        span += series[index].size
    if parts == 0:
        _allocate(series, work, 0, 1, kind)
        assign(<Number*>series.inside, 1)
    if Number is Wide:
        if parts > 1 and span >= LEAST_SPAN_TO_TILT and can_tilt(counts):
            return _count_tilted(counts, work)
    if parts > 1 and span > 256 and span * span > PRODUCTS_FOR_AN_EDGE * work.work_left:
        return TOO_COSTLY

    for index in range(parts - 1):
        _convolve(&series[2 * index], &series[2 * index + 1], &series[parts + index], work, kind)
    return COUNTED if _join_interior(counts, &series[last], work, kind) else NO_LAYOUT


cdef int _find_marginals(ModelCount* counts, Workspace* work, Number* kind) except -1 nogil:
    cdef Series* series = counts.series
    cdef Part* part
    cdef int index
    _find_outsides(counts, work, kind)
    for index in range(counts.part_count):
        part = &counts.parts[index]
        if Number is double and part.component.solutions != NULL:
            counts.proves |= _weigh_list(part, work, &series[index])
        else:
            _backward_pass(part, work, &series[index], <Number*>series[index].outside)
            counts.proves = True
    return 0


cdef int _count_tilted(ModelCount* counts, Workspace* work) except -1 nogil:
    cdef int parts = counts.part_count, fewest = 0, index
    cdef Series* series = counts.series
    cdef Wide scale = widen(1.0)
    counts.tilt = balancing_odds(counts)
    for index in range(parts):
        scale = wide_times(scale, tilt(&series[index], counts.tilt))
        fewest += series[index].fewest
        spend(work, 32 * series[index].size)
    for index in range(parts - 1):
        _convolve(
            &series[2 * index], &series[2 * index + 1], &series[parts + index], work, <double*>NULL
        )
        drop_tails(&series[parts + index])
    join_tilted_interior(counts, &series[2 * parts - 2], scale, fewest, work.factorials)
    return COUNTED


cdef int _find_marginals_tilted(ModelCount* counts, Workspace* work) except -1 nogil:
    cdef StackMark top = work.top
    cdef Wide* outside
    cdef int index
    counts.proves = True
    _find_outsides(counts, work, <double*>NULL)
    for index in range(counts.part_count):
        outside = <Wide*>take(work, counts.series[index].size * sizeof(Wide))
        untilt_outside(&counts.series[index], counts.tilt, outside)
        _backward_pass(&counts.parts[index], work, &counts.series[index], outside)
        work.top = top
    return 0


cdef inline int _find_outsides(ModelCount* counts, Workspace* work, Number* kind) except -1 nogil:
    cdef int parts = counts.part_count, index
    cdef Series* series = counts.series
    for index in range(parts - 2, -1, -1):
        _split_outside(
            &series[parts + index], &series[2 * index], &series[2 * index + 1], work, kind
        )
    return 0


cdef inline Number* _take_zeros(Workspace* work, Py_ssize_t count, Number* _kind) except NULL nogil:
    cdef Number* numbers
    cdef Py_ssize_t index
    if Number is double:
        numbers = <Number*>take_filled(work, count * sizeof(Number), 0)
    else:
        numbers = <Number*>take(work, count * sizeof(Number))
        for index in range(count):
            assign(&numbers[index], 0)
    return numbers


cdef inline int _allocate(
    Series* series, Workspace* work, int fewest, int size, Number* kind
) except -1 nogil:
    cdef Number* terms = _take_zeros(work, 2 * size, kind)
    series[0] = Series(fewest, size, terms, terms + size)
    return 0


cdef inline int _poll_after_pass(const Component* component, Workspace* work) except -1 nogil:
    """Wide counts are slower than the budget reckons, and Ctrl-C must not wait for them."""
    return check_interrupt(&work.poller, <int64_t>8 * component.edge_count) if work.wide else 0


cdef int _forward_pass(Part* part, Workspace* work, Series* series, Number* kind) except -1 nogil:
    cdef Component* component = part.component
    cdef Number* paths = <Number*>component.paths
    cdef const Edge* edge
    cdef int index, fewest = component.cell_count, most = 0
    if not component.paths_counted:
        for index in range(component.node_count):
            assign(&paths[index], 0)
        assign(&paths[component.node_count - 1], 1)
        for index in range(component.edge_count):
            edge = &component.edges[index]
            add(&paths[edge.child], scaled(paths[edge.parent], edge.ways))
        component.paths_counted = True
        _poll_after_pass(component, work)

    for index in range(component.end_count):
        if component.ends[index].shown == part.shown:
            fewest = min(fewest, component.ends[index].mines)
            most = max(most, component.ends[index].mines)
    _allocate(series, work, fewest, max(most - fewest + 1, 1), kind)
    for index in range(component.end_count):
        if component.ends[index].shown == part.shown:
            (<Number*>series.inside)[component.ends[index].mines - fewest] = paths[index]
    part.chances = <double*>take(work, component.box_count * sizeof(double))
    return 0


cdef inline int _convolve(
    const Series* a, const Series* b, Series* both, Workspace* work, Number* kind
) except -1 nogil:
    _allocate(both, work, a.fewest + b.fewest, a.size + b.size - 1, kind)
    cdef Number* first = <Number*>a.inside
    cdef Number* second = <Number*>b.inside
    cdef Number* product = <Number*>both.inside
    cdef int i, j
    for i in range(a.size):
        for j in range(b.size):
            add(&product[i + j], times(first[i], second[j]))
        spend(work, b.size // PRODUCTS_FOR_AN_EDGE)
    return 0


cdef inline int _split_outside(
    const Series* both, Series* a, Series* b, Workspace* work, Number* _kind
) except -1 nogil:
    """From the outside counts of a product, those of its two factors."""
    cdef Number* beyond = <Number*>both.outside - (both.fewest - a.fewest - b.fewest)
    cdef int i, j
    for i in range(a.size):
        for j in range(b.size):
            add(<Number*>a.outside + i, times((<Number*>b.inside)[j], beyond[i + j]))
            add(<Number*>b.outside + j, times((<Number*>a.inside)[i], beyond[i + j]))
        spend(work, b.size // PRODUCTS_FOR_AN_EDGE)
    return 0


cdef inline bint _join_interior(
    ModelCount* counts, Series* frontier, const Workspace* work, Number* _kind
) noexcept nogil:
    """Weigh each term by the ways to put the other mines in the interior. False if none fit."""
    cdef int cells = counts.interior, left
    cdef int fewest = max(counts.mines - (frontier.fewest + frontier.size - 1), 0)
    cdef int most = min(counts.mines - frontier.fewest, cells)
    cdef Number ways, layouts, total, mined, clear
    counts.layouts = widen(0.0)
    if fewest > most:
        return False
    assign(&total, 0)
    assign(&mined, 0)
    assign(&clear, 0)
    assign_wide(&ways, wide_over(
        work.factorials[cells], wide_times(work.factorials[fewest], work.factorials[cells - fewest])
    ))
    for left in range(fewest, most + 1):
        (<Number*>frontier.outside)[counts.mines - frontier.fewest - left] = ways
        layouts = times((<Number*>frontier.inside)[counts.mines - frontier.fewest - left], ways)
        add(&total, layouts)
        add(&mined, scaled(layouts, left))
        add(&clear, scaled(layouts, cells - left))
        ways = scaled(ways, <double>(cells - left) / (left + 1))
    counts.layouts = widen(total)
    counts.interior_chance = share(mined, clear)
    return not is_zero(total)


cdef inline int _weigh_list(Part* part, Workspace* work, const Series* series) except -1 nogil:
    """The backward pass of a component with no diagram. Returns whether it proves a box."""
    cdef const Component* component = part.component
    cdef const double* outside = <double*>series.outside
    cdef double end_weights[MOST_SOLUTIONS]
    cdef Py_ssize_t index, is_shown, term
    for index in range(component.end_count):
        is_shown = component.ends[index].shown == part.shown
        term = (component.ends[index].mines - series.fewest) * is_shown
        end_weights[index] = is_shown * outside[term]
    spend(work, 1 + component.solution_count * component.box_count // 16)
    return weigh_solutions(component, end_weights, part.chances, &part.lowest)


cdef int _backward_pass(
    Part* part, Workspace* work, const Series* series, Number* outside
) except -1 nogil:
    """Give each box its marginal."""
    cdef StackMark top = work.top
    cdef const Component* component = part.component
    cdef Py_ssize_t size = component.node_count + 2 * component.box_count, index
    cdef Number* paths = <Number*>component.paths
    cdef Number* onward = _take_zeros(work, size, outside)
    cdef Number* cells = onward + component.node_count  # mined, then clear, for each box
    cdef Number flow
    cdef Edge edge
    for index in range(component.end_count):
        if component.ends[index].shown == part.shown:
            onward[index] = outside[component.ends[index].mines - series.fewest]
    for index in range(component.edge_count - 1, -1, -1):
        edge = component.edges[index]
        flow = scaled(onward[edge.child], edge.ways)
        add(&onward[edge.parent], flow)
        flow = times(flow, paths[edge.parent])
        add(&cells[2 * edge.box], scaled(flow, edge.mines))
        add(&cells[2 * edge.box + 1], scaled(flow, edge.clear))
    for index in range(component.box_count):
        part.chances[index] = share(cells[2 * index], cells[2 * index + 1])
    work.top = top
    _poll_after_pass(component, work)
    return spend(work, 1 + component.edge_count // PRODUCTS_FOR_AN_EDGE)
