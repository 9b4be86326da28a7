"""Probabilities with no total: a layout weighs the odds of a mine, once for each that it holds."""

from libc.math cimport ldexp

from deminer._kernel.core.base.number cimport Wide, add, scaled, share, times, uncertain, wide_make
from deminer._kernel.core.base.workspace cimport StackMark, spend, take
from deminer._kernel.core.counting.component cimport Component, Edge
from deminer._kernel.core.counting.count cimport Part
from deminer._kernel.core.counting.estimate cimport estimate_alone
from deminer._kernel.core.counting.inference cimport IMPOSSIBLE, infer_from_clues


cdef struct Node:  # All are Wide: powers of the odds can leave a double's range on any board.
    Wide layouts  # the partial layouts that reach it
    Wide before, after  # their weight, and the weight of the ways on from it


cdef int infer_fragment(
    Knowledge* known, Workspace* work, ModelCount* counts, double density
) except -1 nogil:
    cdef int outcome = infer_from_clues(known, work, counts), index
    if outcome == IMPOSSIBLE:
        return IMPOSSIBLE

    cdef double odds = density / (1 - density)
    cdef Wide* powers = <Wide*>take(work, 9 * sizeof(Wide))
    powers[0] = wide_make(1, 0)
    for index in range(8):
        powers[index + 1] = times(powers[index], wide_make(odds, 0))

    cdef Part* part
    cdef Wide layouts
    counts.interior_chance = uncertain(density)
    counts.layouts = wide_make(ldexp(1, counts.interior % 256), counts.interior // 256)
    for index in range(counts.part_count):
        part = &counts.parts[index]
        if part.component.edges == NULL:
            estimate_alone(part, work, odds, &layouts)
        else:
            _count_alone(part, work, powers, &layouts)
        counts.layouts = times(counts.layouts, layouts)
    return outcome


cdef int _count_alone(
    Part* part, Workspace* work, const Wide* powers, Wide* layouts
) except -1 nogil:
    """Fill in the part's chances and count its layouts, by a forward and a backward pass."""
    cdef const Component* component = part.component
    part.chances = <double*>take(work, component.box_count * sizeof(double))
    cdef StackMark top = work.top
    cdef Node* nodes = <Node*>take(work, component.node_count * sizeof(Node))
    cdef Wide* mined = <Wide*>take(work, 2 * component.box_count * sizeof(Wide))
    cdef Wide* clear = mined + component.box_count
    cdef Wide zero = wide_make(0, 0), one = wide_make(1, 0), flow
    cdef Edge edge
    cdef int index
    for index in range(component.node_count):
        nodes[index].layouts = nodes[index].before = nodes[index].after = zero
    for index in range(component.box_count):
        mined[index] = clear[index] = zero

    # With no tally, node 0 is the only end.
    nodes[component.node_count - 1].layouts = nodes[component.node_count - 1].before = one
    for index in range(component.edge_count):
        edge = component.edges[index]
        add(&nodes[edge.child].layouts, scaled(nodes[edge.parent].layouts, edge.ways))
        flow = times(nodes[edge.parent].before, scaled(powers[edge.mines], edge.ways))
        add(&nodes[edge.child].before, flow)
    spend(work, component.edge_count)

    nodes[0].after = one
    for index in range(component.edge_count - 1, -1, -1):
        edge = component.edges[index]
        flow = times(nodes[edge.child].after, scaled(powers[edge.mines], edge.ways))
        add(&nodes[edge.parent].after, flow)
        flow = times(flow, nodes[edge.parent].before)
        add(&mined[edge.box], scaled(flow, edge.mines))
        add(&clear[edge.box], scaled(flow, edge.clear))
    for index in range(component.box_count):
        part.chances[index] = share(mined[index], clear[index])
    layouts[0] = nodes[0].layouts
    work.top = top
    return spend(work, component.edge_count)
