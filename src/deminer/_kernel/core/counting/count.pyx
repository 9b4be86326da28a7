"""Counts the layouts through each edge of the diagrams, by a forward and a backward pass."""

from libc.stdint cimport int64_t

from deminer._kernel.core.counting.component cimport Edge
from deminer._kernel.core.base.number cimport (
    Count, add, assign, assign_wide, is_zero, ratio, scaled, share, times, wide_over, wide_times,
    widen
)
from deminer._kernel.core.base.pulse cimport beat
from deminer._kernel.core.base.workspace cimport Top, spend, take
from deminer._kernel.core.counting.tilt cimport (
    balancing_odds, can_tilt, drop_tails, join_tilted_interior, tilt, untilt_outside
)


cdef enum:
    PRODUCTS_FOR_AN_EDGE = 4  # in the currency of the work budget
    LEAST_SPAN_TO_TILT = 1500  # terms, in all the parts' series


cdef int weigh(Census* census, Workspace* work) except -1 nogil:
    cdef int outcome = count_layouts(census, work)
    if outcome == WEIGHED:
        share_out(census, work)
    return outcome


cdef int count_layouts(Census* census, Workspace* work) except -1 nogil:
    if work.wide:
        return _count_layouts(census, work, <Wide*>NULL)
    return _count_layouts(census, work, <double*>NULL)


cdef int share_out(Census* census, Workspace* work) except -1 nogil:
    if census.tilt:
        return _share_out_tilted(census, work)
    if work.wide:
        return _share_out(census, work, <Wide*>NULL)
    return _share_out(census, work, <double*>NULL)


cdef int open_series(Part* part, Workspace* work, Series* series) except -1 nogil:
    if work.wide:
        return _open_series(part, work, series, <Wide*>NULL)
    return _open_series(part, work, series, <double*>NULL)


cdef double mean_mines(Series* series, Workspace* work, double odds) noexcept nogil:
    if work.wide:
        return _mean_mines(series, odds, <Wide*>series.inside, <Wide*>series.outside)
    return _mean_mines(series, odds, <double*>series.inside, <double*>series.outside)


cdef int spread(Part* part, Workspace* work, const Series* series) except -1 nogil:
    if work.wide:
        return _spread(part, work, series, <Wide*>series.outside)
    return _spread(part, work, series, <double*>series.outside)


cdef int _count_layouts(Census* census, Workspace* work, Count* kind) except -1 nogil:
    cdef int parts = census.part_count, last = max(2 * parts - 2, 0), index
    cdef int64_t span = 0
    cdef Series* series = <Series*>take(work, (last + 1) * sizeof(Series))
    census.series, census.tilt = series, 0
    for index in range(parts):
        _open_series(&census.parts[index], work, &series[index], kind)
        span += series[index].size
    if parts == 0:
        _allocate(series, work, 0, 1, kind)
        assign(<Count*>series.inside, 1)
    if Count is Wide:
        if parts > 1 and span >= LEAST_SPAN_TO_TILT and can_tilt(census):
            return _count_tilted(census, work)
    if parts > 1 and span > 256 and span * span > PRODUCTS_FOR_AN_EDGE * work.work_left:
        return TOO_COSTLY

    for index in range(parts - 1):
        _join(&series[2 * index], &series[2 * index + 1], &series[parts + index], work, kind)
    return WEIGHED if _join_interior(census, &series[last], work, kind) else NO_LAYOUT


cdef int _share_out(Census* census, Workspace* work, Count* kind) except -1 nogil:
    cdef Series* series = census.series
    cdef int index
    _hand_all_down(census, work, kind)
    for index in range(census.part_count):
        _spread(&census.parts[index], work, &series[index], <Count*>series[index].outside)
    return 0


cdef int _count_tilted(Census* census, Workspace* work) except -1 nogil:
    cdef int parts = census.part_count, fewest = 0, index
    cdef Series* series = census.series
    cdef Wide scale = widen(1.0)
    census.tilt = balancing_odds(census)
    for index in range(parts):
        scale = wide_times(scale, tilt(&series[index], census.tilt))
        fewest += series[index].fewest
        spend(work, 32 * series[index].size)
    for index in range(parts - 1):
        _join(
            &series[2 * index], &series[2 * index + 1], &series[parts + index], work, <double*>NULL
        )
        drop_tails(&series[parts + index])
    join_tilted_interior(census, &series[2 * parts - 2], scale, fewest, work.factorials)
    return WEIGHED


cdef int _share_out_tilted(Census* census, Workspace* work) except -1 nogil:
    cdef Top top = work.top
    cdef Wide* outside
    cdef int index
    _hand_all_down(census, work, <double*>NULL)
    for index in range(census.part_count):
        outside = <Wide*>take(work, census.series[index].size * sizeof(Wide))
        untilt_outside(&census.series[index], census.tilt, outside)
        _spread(&census.parts[index], work, &census.series[index], outside)
        work.top = top
    return 0


cdef inline int _hand_all_down(Census* census, Workspace* work, Count* kind) except -1 nogil:
    cdef int parts = census.part_count, index
    cdef Series* series = census.series
    for index in range(parts - 2, -1, -1):
        _hand_down(&series[parts + index], &series[2 * index], &series[2 * index + 1], work, kind)
    return 0


cdef inline int _allocate(
    Series* series, Workspace* work, int fewest, int size, Count* _kind
) except -1 nogil:
    cdef Count* counts = <Count*>take(work, 2 * size * sizeof(Count))
    cdef int index
    for index in range(2 * size):
        assign(&counts[index], 0)
    series[0] = Series(fewest, size, counts, counts + size)
    return 0


cdef inline int _pass_over(
    const Component* component, Workspace* work, Count* _kind
) except -1 nogil:
    """Wide counts are slower than the budget reckons, and Ctrl-C must not wait for them."""
    if Count is Wide:
        beat(&work.pulse, <int64_t>8 * component.edge_count)
    return 0


cdef int _open_series(Part* part, Workspace* work, Series* series, Count* kind) except -1 nogil:
    cdef Component* component = part.component
    cdef Count* paths = <Count*>component.paths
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
        _pass_over(component, work, kind)

    for index in range(component.end_count):
        if component.ends[index].shown == part.shown:
            fewest = min(fewest, component.ends[index].mines)
            most = max(most, component.ends[index].mines)
    _allocate(series, work, fewest, max(most - fewest + 1, 1), kind)
    for index in range(component.end_count):
        if component.ends[index].shown == part.shown:
            (<Count*>series.inside)[component.ends[index].mines - fewest] = paths[index]
    part.chances = <double*>take(work, component.box_count * sizeof(double))
    return 0


cdef inline int _join(
    const Series* a, const Series* b, Series* both, Workspace* work, Count* kind
) except -1 nogil:
    _allocate(both, work, a.fewest + b.fewest, a.size + b.size - 1, kind)
    cdef Count* first = <Count*>a.inside
    cdef Count* second = <Count*>b.inside
    cdef Count* product = <Count*>both.inside
    cdef int i, j
    for i in range(a.size):
        for j in range(b.size):
            add(&product[i + j], times(first[i], second[j]))
        spend(work, b.size // PRODUCTS_FOR_AN_EDGE)
    return 0


cdef inline int _hand_down(
    const Series* both, Series* a, Series* b, Workspace* work, Count* _kind
) except -1 nogil:
    cdef Count* beyond = <Count*>both.outside - (both.fewest - a.fewest - b.fewest)
    cdef int i, j
    for i in range(a.size):
        for j in range(b.size):
            add(<Count*>a.outside + i, times((<Count*>b.inside)[j], beyond[i + j]))
            add(<Count*>b.outside + j, times((<Count*>a.inside)[i], beyond[i + j]))
        spend(work, b.size // PRODUCTS_FOR_AN_EDGE)
    return 0


cdef inline bint _join_interior(
    Census* census, Series* frontier, const Workspace* work, Count* _kind
) noexcept nogil:
    cdef int cells = census.interior, left
    cdef int fewest = max(census.mines - (frontier.fewest + frontier.size - 1), 0)
    cdef int most = min(census.mines - frontier.fewest, cells)
    cdef Count ways, layouts, total, mined, clear
    census.layouts = widen(0.0)
    if fewest > most:
        return False
    assign(&total, 0)
    assign(&mined, 0)
    assign(&clear, 0)
    assign_wide(&ways, wide_over(
        work.factorials[cells], wide_times(work.factorials[fewest], work.factorials[cells - fewest])
    ))
    for left in range(fewest, most + 1):
        (<Count*>frontier.outside)[census.mines - frontier.fewest - left] = ways
        layouts = times((<Count*>frontier.inside)[census.mines - frontier.fewest - left], ways)
        add(&total, layouts)
        add(&mined, scaled(layouts, left))
        add(&clear, scaled(layouts, cells - left))
        ways = scaled(ways, <double>(cells - left) / (left + 1))
    census.layouts = widen(total)
    census.interior_chance = share(mined, clear)
    return not is_zero(total)


cdef int _spread(Part* part, Workspace* work, const Series* series, Count* outside) except -1 nogil:
    """The backward pass, which gives each box its chance."""
    cdef Top top = work.top
    cdef const Component* component = part.component
    cdef int size = component.node_count + 2 * component.box_count, index
    cdef Count* paths = <Count*>component.paths
    cdef Count* onward = <Count*>take(work, size * sizeof(Count))
    cdef Count* cells = onward + component.node_count  # mined, then clear, for each box
    cdef Count flow
    cdef Edge edge
    for index in range(size):
        assign(&onward[index], 0)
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
    _pass_over(component, work, outside)
    return spend(work, 1 + component.edge_count // PRODUCTS_FOR_AN_EDGE)


cdef double _mean_mines(Series* series, double odds, Count* inside, Count* outside) noexcept nogil:
    cdef Count total, mines
    cdef int index
    assign(&total, 0)
    assign(&mines, 0)
    assign(&outside[0], 1)
    for index in range(series.size):
        if index:
            outside[index] = scaled(outside[index - 1], odds)
        add(&total, times(inside[index], outside[index]))
        add(&mines, scaled(times(inside[index], outside[index]), series.fewest + index))
    return ratio(mines, total)
