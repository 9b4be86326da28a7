"""Draws layouts that fit a position, by walking back through the working of their count.

Each choice is made in proportion to the layouts that lie behind it, so all are equally likely.
"""

from libc.stdint cimport int8_t, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.counting.component cimport Box, Component, Edge
from deminer._kernel.core.counting.count cimport Census, Series
from deminer._kernel.core.logic.knowledge cimport (
    MINE, UNDECIDED, Knowledge, cell_at, col_of, load, row_of
)
from deminer._kernel.core.base.number cimport (
    Count, Wide, add, assign, is_zero, ratio, scaled, times
)
from deminer._kernel.core.base.pulse cimport beat
from deminer._kernel.core.base.rng cimport FOR_SAMPLES, Rng, below, fraction, stream
from deminer._kernel.core.solver cimport Solver
from deminer._kernel.core.counting.survey cimport EXACT, IMPOSSIBLE, recount, survey
from deminer._kernel.core.base.workspace cimport Workspace, take


cdef struct Arc:  # an edge of a diagram, seen from its child
    double chance  # that a path to the child comes this way
    int32_t parent
    int32_t first_cell  # of the box, in `Plan.cells`
    uint8_t size, mines


cdef struct Walk:  # one diagram, turned round
    Arc* arcs  # sorted by child
    int32_t* first_arc  # for each node, and one more
    int32_t* ends  # the node for each term of the part's series


cdef struct Plan:
    int size  # of a mask
    uint8_t* certain  # the mask of the mines that are proved
    int32_t* cells  # the undecided cells, as offsets in a mask: box by box, then the interior
    int boxed  # how many of them lie in boxes
    Walk* walks
    int32_t* terms  # the term drawn from each series


def sample(const int8_t[:, ::1] cells, int mines, double budget, uint64_t seed,
           uint8_t[:, :, ::1] out):
    """Fill `out`. Returns False if the budget runs out, and None if no layout fits."""
    cdef Solver solver = Solver(cells.shape[0], cells.shape[1], budget)
    cdef Plan plan
    cdef Rng rng
    cdef Py_ssize_t index
    cdef int outcome
    with nogil:
        load(&solver.known, &cells[0, 0], mines, False)
        outcome = survey(&solver.known, &solver.work, &solver.census)
        if outcome == EXACT:
            outcome = recount(&solver.known, &solver.work, &solver.census)
        if outcome == EXACT:
            _prepare(&plan, &solver.known, &solver.census, &solver.work)
            for index in range(out.shape[0]):
                beat(&solver.work.pulse, 16 + plan.size)
                rng = stream(FOR_SAMPLES, seed, index, 0)
                if solver.work.wide and not solver.census.tilt:
                    _draw_terms(&solver.census, plan.terms, &rng, <Wide*>NULL)
                else:
                    _draw_terms(&solver.census, plan.terms, &rng, <double*>NULL)
                _draw_mask(&plan, &solver.census, rng, &out[index, 0, 0])
    return None if outcome == IMPOSSIBLE else outcome == EXACT


cdef int _prepare(
    Plan* plan, const Knowledge* known, const Census* census, Workspace* work
) except -1 nogil:
    cdef const Component* component
    cdef int32_t* first_cells
    cdef int index, row, col, cell, state
    plan.size = known.height * known.width
    plan.certain = <uint8_t*>take(work, plan.size)
    plan.cells = <int32_t*>take(work, known.undecided * sizeof(int32_t))
    plan.walks = <Walk*>take(work, census.part_count * sizeof(Walk))
    plan.terms = <int32_t*>take(work, (2 * census.part_count + 1) * sizeof(int32_t))
    plan.boxed = 0
    for index in range(census.part_count):
        component = census.parts[index].component
        first_cells = _list_boxes(plan, known, component, work)
        _index_ends(&plan.walks[index], component, &census.series[index], work)
        if work.wide:
            _turn_round(&plan.walks[index], component, first_cells, work, <Wide*>component.paths)
        else:
            _turn_round(&plan.walks[index], component, first_cells, work, <double*>component.paths)

    cdef uint8_t* in_a_box = <uint8_t*>memset(take(work, plan.size), 0, plan.size)
    for index in range(plan.boxed):
        in_a_box[plan.cells[index]] = True
    index = plan.boxed
    for row in range(known.height):
        for col in range(known.width):
            cell, state = row * known.width + col, known.state[cell_at(known, row, col)]
            plan.certain[cell] = state == MINE
            if state == UNDECIDED and not in_a_box[cell]:
                plan.cells[index] = cell
                index += 1
    return 0


cdef int32_t* _list_boxes(
    Plan* plan, const Knowledge* known, const Component* component, Workspace* work
) except NULL nogil:
    """Append the component's cells to the plan's, and return where each box starts."""
    cdef int32_t* first_cells = <int32_t*>take(work, component.box_count * sizeof(int32_t))
    cdef const Box* box
    cdef int index, cell
    cdef unsigned ring
    for index in range(component.box_count):
        box = &component.boxes[index]
        first_cells[index] = plan.boxed
        ring = box.ring
        while ring:
            cell = box.centre + known.offsets[lowest_bit(ring)]
            ring &= ring - 1
            plan.cells[plan.boxed] = row_of(known, cell) * known.width + col_of(known, cell)
            plan.boxed += 1
    return first_cells


cdef int _index_ends(
    Walk* walk, const Component* component, const Series* series, Workspace* work
) except -1 nogil:
    cdef int node
    walk.ends = <int32_t*>take(work, series.size * sizeof(int32_t))
    for node in range(component.end_count):
        walk.ends[component.ends[node].mines - series.fewest] = node
    return 0


cdef int _turn_round(
    Walk* walk, const Component* component, const int32_t* first_cells, Workspace* work,
    Count* paths,
) except -1 nogil:
    """A counting sort of the edges by their child."""
    cdef size_t size = (component.node_count + 1) * sizeof(int32_t)
    cdef int index
    cdef Edge edge
    walk.arcs = <Arc*>take(work, component.edge_count * sizeof(Arc))
    walk.first_arc = <int32_t*>memset(take(work, size), 0, size)
    for index in range(component.edge_count):
        walk.first_arc[component.edges[index].child] += 1
    for index in range(component.node_count):
        walk.first_arc[index + 1] += walk.first_arc[index]
    for index in range(component.edge_count):
        edge = component.edges[index]
        walk.first_arc[edge.child] -= 1
        walk.arcs[walk.first_arc[edge.child]] = Arc(
            ratio(scaled(paths[edge.parent], edge.ways), paths[edge.child]),
            edge.parent, first_cells[edge.box], edge.mines + edge.clear, edge.mines,
        )
    return beat(&work.pulse, 4 * component.edge_count)


cdef void _draw_terms(const Census* census, int32_t* terms, Rng* rng, Count* _kind) noexcept nogil:
    """Draw the mines of all the parts together, and share them out down the tree of series."""
    cdef int parts = census.part_count, last = max(2 * parts - 2, 0), index, term, low, high
    cdef const Series* a = &census.series[last]
    cdef const Series* b
    cdef Count* inside = <Count*>a.inside
    cdef Count* outside = <Count*>a.outside
    cdef Count total
    assign(&total, 0)
    for term in range(a.size):
        add(&total, times(inside[term], outside[term]))
    terms[last] = _pick(inside, outside, 1, a.size, total, rng)

    for index in range(parts - 2, -1, -1):
        a, b = &census.series[2 * index], &census.series[2 * index + 1]
        term = terms[parts + index]
        total = (<Count*>census.series[parts + index].inside)[term]
        term += census.series[parts + index].fewest - a.fewest - b.fewest  # a tail may be dropped
        low, high = max(term - b.size + 1, 0), min(term + 1, a.size)
        terms[2 * index] = low + _pick(
            <Count*>a.inside + low, <Count*>b.inside + term - low, -1, high - low, total, rng
        )
        terms[2 * index + 1] = term - terms[2 * index]


cdef inline int _pick(
    Count* first, Count* second, int step, int size, Count total, Rng* rng
) noexcept nogil:
    """An i with weight `first[i] * second[i * step]`. Rounding never picks a weight of 0."""
    cdef double left = fraction(rng)
    cdef int index, picked = 0
    cdef Count weight
    for index in range(size):
        weight = times(first[index], second[index * step])
        if not is_zero(weight):
            picked = index
            left -= ratio(weight, total)
            if left < 0:
                break
    return picked


cdef void _draw_mask(const Plan* plan, const Census* census, Rng rng, uint8_t* mask) noexcept nogil:
    cdef const Walk* walk
    cdef const Arc* arc
    cdef const Arc* last
    cdef int index, node, root, mines = census.mines
    cdef double left
    memcpy(mask, plan.certain, plan.size)
    for index in range(census.part_count):
        walk = &plan.walks[index]
        mines -= census.series[index].fewest + plan.terms[index]
        node, root = walk.ends[plan.terms[index]], census.parts[index].component.node_count - 1
        while node != root:
            arc, last = walk.arcs + walk.first_arc[node], walk.arcs + walk.first_arc[node + 1] - 1
            if arc < last:
                left = fraction(&rng) - arc.chance
                while left >= 0 and arc < last:
                    arc += 1
                    left -= arc.chance
            _scatter(mask, plan.cells + arc.first_cell, arc.size, arc.mines, &rng)
            node = arc.parent
    _scatter(mask, plan.cells + plan.boxed, census.interior, mines, &rng)


cdef inline void _scatter(
    uint8_t* mask, const int32_t* cells, int size, int mines, Rng* rng
) noexcept nogil:
    """Mine a uniform choice of the cells, by Floyd's sampling."""
    cdef int last, cell
    for last in range(size - mines, size):
        cell = cells[below(rng, last + 1)]
        mask[cells[last]] = mask[cell]
        mask[cell] = 1
