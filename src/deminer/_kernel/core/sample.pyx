"""Draws layouts that fit a position, by walking back through the working of their count.

Each choice is made in proportion to the layouts that lie behind it, so all are equally likely.
"""

from libc.stdint cimport int32_t, int8_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.base.number cimport (
    Number, Wide, add, assign, is_zero, ratio, scaled, times
)
from deminer._kernel.core.base.rng cimport FOR_SAMPLES, Rng, below, fraction, stream
from deminer._kernel.core.base.workspace cimport Workspace, take
from deminer._kernel.core.counting.component cimport Component, Edge, list_cells
from deminer._kernel.core.counting.count cimport ModelCount, Series
from deminer._kernel.core.counting.inference cimport EXACT, IMPOSSIBLE, infer, recount
from deminer._kernel.core.logic.knowledge cimport MINE, UNDECIDED, Knowledge, cell_at, in_rows, load
from deminer._kernel.core.solver cimport Solver


cdef struct Arc:  # an edge of a diagram, seen from its child
    double chance  # that a path to the child comes this way
    int32_t parent
    int32_t first_cell  # of the box, in `Sampler.cells`
    uint8_t size, mines


cdef struct ArcTable:  # one diagram, reversed
    Arc* arcs  # sorted by child
    int32_t* first_arc  # for each node, and one more
    int32_t* ends  # the node for each term of the part's series


cdef struct Sampler:  # what all the draws from one position share
    int size  # of a mask
    uint8_t* certain  # the mask of the mines that are proved
    int32_t* cells  # the undecided cells, as offsets in a mask: box by box, then the interior
    int boxed  # how many of them lie in boxes
    ArcTable* tables  # by part
    int32_t* terms  # the term drawn from each series


def sample(const int8_t[:, ::1] cells, int mines, double budget, uint64_t seed,
           uint8_t[:, :, ::1] out):
    """Fill `out`. Returns False if the budget runs out, and None if no layout fits."""
    cdef Solver solver = Solver(cells.shape[0], cells.shape[1], budget)
    cdef Sampler sampler
    cdef Rng rng
    cdef Py_ssize_t index
    cdef int outcome
    solver.work.only_diagrams = True
    with nogil:
        load(&solver.known, &cells[0, 0], mines, False)
        outcome = infer(&solver.known, &solver.work, &solver.counts)
        if outcome == EXACT:
            outcome = recount(&solver.known, &solver.work, &solver.counts)
        if outcome == EXACT:
            _prepare(&sampler, &solver.known, &solver.counts, &solver.work)
            for index in range(out.shape[0]):
                check_interrupt(&solver.work.poller, 16 + sampler.size)
                rng = stream(FOR_SAMPLES, seed, index, 0)
                if solver.work.wide and not solver.counts.tilt:
                    _draw_terms(&solver.counts, sampler.terms, &rng, <Wide*>NULL)
                else:
                    _draw_terms(&solver.counts, sampler.terms, &rng, <double*>NULL)
                _draw_mask(&sampler, &solver.counts, rng, &out[index, 0, 0])
    return None if outcome == IMPOSSIBLE else outcome == EXACT


cdef int _prepare(
    Sampler* sampler, const Knowledge* known, const ModelCount* counts, Workspace* work
) except -1 nogil:
    cdef const Component* component
    cdef int32_t* first_cells
    cdef const Series* series
    cdef ArcTable* table
    cdef int index, node, row, col, cell, state
    sampler.size = known.height * known.width
    sampler.certain = <uint8_t*>take(work, sampler.size)
    sampler.cells = <int32_t*>take(work, known.undecided * sizeof(int32_t))
    sampler.tables = <ArcTable*>take(work, counts.part_count * sizeof(ArcTable))
    sampler.terms = <int32_t*>take(work, (2 * counts.part_count + 1) * sizeof(int32_t))
    sampler.boxed = 0
    for index in range(counts.part_count):
        component = counts.parts[index].component
        first_cells = _list_boxes(sampler, known, component, work)
        table, series = &sampler.tables[index], &counts.series[index]
        table.ends = <int32_t*>take(work, series.size * sizeof(int32_t))
        for node in range(component.end_count):
            table.ends[component.ends[node].mines - series.fewest] = node
        if work.wide:
            _reverse_diagram(table, component, first_cells, work, <Wide*>component.paths)
        else:
            _reverse_diagram(table, component, first_cells, work, <double*>component.paths)

    cdef uint8_t* in_a_box = <uint8_t*>memset(take(work, sampler.size), 0, sampler.size)
    for index in range(sampler.boxed):
        in_a_box[sampler.cells[index]] = True
    index = sampler.boxed
    for row in range(known.height):
        for col in range(known.width):
            cell, state = row * known.width + col, known.state[cell_at(known, row, col)]
            sampler.certain[cell] = state == MINE
            if state == UNDECIDED and not in_a_box[cell]:
                sampler.cells[index] = cell
                index += 1
    return 0


cdef int32_t* _list_boxes(
    Sampler* sampler, const Knowledge* known, const Component* component, Workspace* work
) except NULL nogil:
    """Append the component's cells to the plan's, and return where each box starts."""
    cdef int32_t* first_cells = <int32_t*>take(work, component.box_count * sizeof(int32_t))
    cdef int index, start = sampler.boxed
    for index in range(component.box_count):
        first_cells[index] = sampler.boxed
        sampler.boxed += list_cells(known, &component.boxes[index], sampler.cells + sampler.boxed)
    for index in range(start, sampler.boxed):
        sampler.cells[index] = in_rows(known, sampler.cells[index])
    return first_cells


cdef int _reverse_diagram(
    ArcTable* table, const Component* component, const int32_t* first_cells, Workspace* work,
    Number* paths,
) except -1 nogil:
    """A counting sort of the edges by their child."""
    cdef size_t size = (component.node_count + 1) * sizeof(int32_t)
    cdef int index
    cdef Edge edge
    table.arcs = <Arc*>take(work, component.edge_count * sizeof(Arc))
    table.first_arc = <int32_t*>memset(take(work, size), 0, size)
    for index in range(component.edge_count):
        table.first_arc[component.edges[index].child] += 1
    for index in range(component.node_count):
        table.first_arc[index + 1] += table.first_arc[index]
    for index in range(component.edge_count):
        edge = component.edges[index]
        table.first_arc[edge.child] -= 1
        table.arcs[table.first_arc[edge.child]] = Arc(
            ratio(scaled(paths[edge.parent], edge.ways), paths[edge.child]),
            edge.parent, first_cells[edge.box], edge.mines + edge.clear, edge.mines,
        )
    return check_interrupt(&work.poller, 4 * component.edge_count)


cdef void _draw_terms(
    const ModelCount* counts, int32_t* terms, Rng* rng, Number* _kind
) noexcept nogil:
    """Draw the mines of all the parts together, and share them out down the tree of series."""
    cdef int parts = counts.part_count, last = max(2 * parts - 2, 0), index, term, low, high
    cdef const Series* a = &counts.series[last]
    cdef const Series* b
    cdef Number* inside = <Number*>a.inside
    cdef Number* outside = <Number*>a.outside
    cdef Number total
    assign(&total, 0)
    for term in range(a.size):
        add(&total, times(inside[term], outside[term]))
    terms[last] = _pick(inside, outside, 1, a.size, total, rng)

    for index in range(parts - 2, -1, -1):
        a, b = &counts.series[2 * index], &counts.series[2 * index + 1]
        term = terms[parts + index]
        total = (<Number*>counts.series[parts + index].inside)[term]
        term += counts.series[parts + index].fewest - a.fewest - b.fewest  # a tail may be dropped
        low, high = max(term - b.size + 1, 0), min(term + 1, a.size)
        terms[2 * index] = low + _pick(
            <Number*>a.inside + low, <Number*>b.inside + term - low, -1, high - low, total, rng
        )
        terms[2 * index + 1] = term - terms[2 * index]


cdef inline int _pick(
    Number* first, Number* second, int step, int size, Number total, Rng* rng
) noexcept nogil:
    """An i with weight `first[i] * second[i * step]`. Rounding never picks a weight of 0."""
    cdef double left = fraction(rng)
    cdef int index, picked = 0
    cdef Number weight
    for index in range(size):
        weight = times(first[index], second[index * step])
        if not is_zero(weight):
            picked = index
            left -= ratio(weight, total)
            if left < 0:
                break
    return picked


cdef void _draw_mask(
    const Sampler* sampler, const ModelCount* counts, Rng rng, uint8_t* mask
) noexcept nogil:
    cdef const ArcTable* table
    cdef const Arc* arc
    cdef const Arc* last
    cdef int index, node, root, mines = counts.mines
    cdef double left
    memcpy(mask, sampler.certain, sampler.size)
    for index in range(counts.part_count):
        table = &sampler.tables[index]
        mines -= counts.series[index].fewest + sampler.terms[index]
        node, root = table.ends[sampler.terms[index]], counts.parts[index].component.node_count - 1
        while node != root:
            arc = table.arcs + table.first_arc[node]
            last = table.arcs + table.first_arc[node + 1] - 1
            if arc < last:
                left = fraction(&rng) - arc.chance
                while left >= 0 and arc < last:
                    arc += 1
                    left -= arc.chance
            _scatter(mask, sampler.cells + arc.first_cell, arc.size, arc.mines, &rng)
            node = arc.parent
    _scatter(mask, sampler.cells + sampler.boxed, counts.interior, mines, &rng)


cdef inline void _scatter(
    uint8_t* mask, const int32_t* cells, int size, int mines, Rng* rng
) noexcept nogil:
    """Mine a uniform choice of the cells, by Floyd's sampling."""
    cdef int last, cell
    for last in range(size - mines, size):
        cell = cells[below(rng, last + 1)]
        mask[cells[last]] = mask[cell]
        mask[cell] = 1
