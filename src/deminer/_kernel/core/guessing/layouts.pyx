"""Walks the diagrams from their ends back to their roots, which meets no dead end."""

from libc.string cimport memset

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.counting.component cimport Box, Component, Edge
from deminer._kernel.core.logic.knowledge cimport SAFE, UNDECIDED
from deminer._kernel.core.base.workspace cimport spend, take


cdef enum:
    MINE_MARK = 16


cdef struct Route:  # one component's diagram, turned round
    const Component* component
    int32_t* first_edge  # by node: an edge into it, or -1
    int32_t* next_edge  # by edge: another into the same node, or -1
    int32_t* first_column  # by box
    uint8_t* later_can_hold  # by number of mines: whether later parts and the interior can


cdef struct Walk:
    Table* table
    Route* routes
    int route_count, first_interior, interior, most_rows
    uint8_t* effects  # by column: what a mine there adds to a row
    uint8_t* row


cdef int list_layouts(
    Knowledge* known, Workspace* work, const Census* census, bint whole, int count, Table* table
) except -1 nogil:
    cdef int columns = 0, index
    if whole:
        columns = known.undecided + known.safe_count
    else:
        for index in range(census.part_count):
            columns += census.parts[index].component.cell_count
    if columns > MOST_COLUMNS:
        return False

    cdef Walk walk
    table.cells = <int32_t*>take(work, columns * sizeof(int32_t))
    table.row_count = table.column_count = 0
    walk.table, walk.most_rows = table, count
    walk.route_count, walk.interior = census.part_count, census.interior
    walk.routes = <Route*>take(work, census.part_count * sizeof(Route))
    _turn_round(work, census, walk.routes)
    table.row_size = (columns + COLUMN_BLOCK - 1) & -COLUMN_BLOCK
    table.rows = <uint8_t*>take(work, <size_t>count * table.row_size)
    walk.effects = <uint8_t*>take(work, (columns + 1) * table.row_size)
    memset(walk.effects, 0, (columns + 1) * table.row_size)
    walk.row = walk.effects + columns * table.row_size
    _number_columns(known, &walk, whole)
    _enter(&walk, 0, census.mines)
    spend(work, count * (1 + table.row_size // COLUMN_BLOCK))
    return True


cdef int _turn_round(Workspace* work, const Census* census, Route* routes) except -1 nogil:
    cdef uint8_t* can_hold = <uint8_t*>take(work, census.mines + 1)
    cdef const Component* component
    cdef Route* route
    cdef int index, edge, end, mines
    for mines in range(census.mines + 1):
        can_hold[mines] = mines <= census.interior
    for index in range(census.part_count - 1, -1, -1):
        route = &routes[index]
        route.component = component = census.parts[index].component
        route.first_column = <int32_t*>take(work, component.box_count * sizeof(int32_t))
        route.first_edge = <int32_t*>take(work, component.node_count * sizeof(int32_t))
        route.next_edge = <int32_t*>take(work, component.edge_count * sizeof(int32_t))
        memset(route.first_edge, -1, component.node_count * sizeof(int32_t))
        for edge in range(component.edge_count):
            route.next_edge[edge] = route.first_edge[component.edges[edge].child]
            route.first_edge[component.edges[edge].child] = edge

        route.later_can_hold = can_hold
        can_hold = <uint8_t*>memset(take(work, census.mines + 1), 0, census.mines + 1)
        for end in range(component.end_count):
            for mines in range(component.ends[end].mines, census.mines + 1):
                can_hold[mines] |= route.later_can_hold[mines - component.ends[end].mines]
    return 0


cdef void _number_columns(Knowledge* known, Walk* walk, bint whole) noexcept nogil:
    cdef Table* table = walk.table
    cdef const Box* box
    cdef int index, place, cell, column, other
    cdef unsigned ring
    for index in range(walk.route_count):
        for place in range(walk.routes[index].component.box_count):
            box = &walk.routes[index].component.boxes[place]
            walk.routes[index].first_column[place] = table.column_count
            ring = box.ring
            while ring:
                _add_column(known, table, box.centre + known.offsets[lowest_bit(ring)])
                ring &= ring - 1
    walk.first_interior = table.column_count
    if walk.interior:
        for cell in range(known.size):
            if known.state[cell] == UNDECIDED and not known.marks[cell]:
                _add_column(known, table, cell)
    if whole:
        for index in range(known.safe_count):
            if known.state[known.safe[index]] == SAFE:
                _add_column(known, table, known.safe[index])

    for column in range(table.column_count):
        walk.effects[column * table.row_size + column] = MINE_MARK
        for index in range(8):
            other = known.marks[table.cells[column] + known.offsets[index]]
            if other:
                walk.effects[column * table.row_size + other - 1] = 1
    for column in range(table.column_count):
        known.marks[table.cells[column]] = 0


cdef inline void _add_column(Knowledge* known, Table* table, int cell) noexcept nogil:
    table.cells[table.column_count] = cell
    table.column_count += 1
    known.marks[cell] = table.column_count


cdef void _enter(Walk* walk, int part, int mines_left) noexcept nogil:
    if part == walk.route_count:
        _place(walk, part, 0, 0, walk.first_interior, walk.interior, mines_left)
        return
    cdef const Route* route = &walk.routes[part]
    cdef int end, left
    for end in range(route.component.end_count):
        left = mines_left - route.component.ends[end].mines
        if left >= 0 and route.later_can_hold[left]:
            _retreat(walk, part, end, left)


cdef void _retreat(Walk* walk, int part, int node, int mines_left) noexcept nogil:
    cdef const Route* route = &walk.routes[part]
    cdef const Edge* edge
    cdef int index = route.first_edge[node]
    if index < 0:
        _enter(walk, part + 1, mines_left)
    while index >= 0:
        edge = &route.component.edges[index]
        _place(
            walk, part, edge.parent, mines_left,
            route.first_column[edge.box], edge.mines + edge.clear, edge.mines,
        )
        index = route.next_edge[index]


cdef void _place(
    Walk* walk, int part, int node, int mines_left, int column, int cells, int mines
) noexcept nogil:
    """Put `mines` in the `cells` columns from `column` on, in every way, and go on from `node`."""
    cdef uint8_t* row = walk.row
    cdef uint8_t* effect
    cdef int size = walk.table.row_size, skipped, index
    if mines:
        for skipped in range(cells - mines + 1):
            effect = walk.effects + (column + skipped) * size
            for index in range(size):
                row[index] += effect[index]
            _place(
                walk, part, node, mines_left, column + skipped + 1, cells - skipped - 1, mines - 1
            )
            for index in range(size):
                row[index] -= effect[index]
    elif part < walk.route_count:
        _retreat(walk, part, node, mines_left)
    elif walk.table.row_count < walk.most_rows:
        effect = walk.table.rows + <size_t>walk.table.row_count * size
        walk.table.row_count += 1
        for index in range(size):
            effect[index] = row[index] + 1 if row[index] < MINE_MARK else 0
