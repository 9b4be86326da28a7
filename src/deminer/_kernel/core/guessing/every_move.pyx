"""Values a list of moves, by the endgame search or by lookahead."""

from deminer._kernel.core.base.number cimport wide_to_double
from deminer._kernel.core.base.workspace cimport StackMark
from deminer._kernel.core.guessing.chance_node cimport ChanceNode, expand_move
from deminer._kernel.core.guessing.endgame cimport MOST_LAYOUTS, Endgame, is_dead, set_up, wins_by
from deminer._kernel.core.guessing.search cimport begin_search, chance_node_value
from deminer._kernel.core.logic.knowledge cimport SAFE, from_rows


cdef enum:
    FEWEST_ENTRIES = 16  # of the cache, for each layout


cdef int solve_moves(
    Knowledge* known, Workspace* work, const ModelCount* counts, int breadth, MoveList* moves
) except -1 nogil:
    cdef Endgame game
    cdef Py_ssize_t index
    cdef int cell, column, wins
    if wide_to_double(counts.layouts) > MOST_LAYOUTS:
        return TOO_HARD
    _forget_idle_safe_cells(known)
    if not set_up(&game, known, work, counts, True, _entries_per_layout(counts, work, breadth)):
        return TOO_HARD
    game.breadth, game.work_left = breadth, work.work_left
    for index in range(moves.count):
        cell, column = from_rows(known, moves.clicks[index]), -1
        if known.state[cell] != SAFE:
            column = 0
            while game.table.cells[column] != cell:
                column += 1
            moves.dead[index] = is_dead(&game, column)
        wins = wins_by(&game, column)
        if game.work_left < 0:
            return TOO_HARD
        moves.values[index] = <double>wins / game.table.row_count
    return NARROWED if game.narrowed else SOLVED


cdef int estimate_moves(
    Search* search, const Knowledge* known, const ModelCount* counts, double reach, MoveList* moves
) except -1 nogil:
    cdef Workspace* work = search.work
    begin_search(search, known, counts)
    cdef StackMark top = work.top
    cdef ChanceNode node
    cdef Py_ssize_t index
    cdef int cell
    for index in range(moves.count):
        if work.work_left < 0:
            break
        cell = from_rows(known, moves.clicks[index])
        if expand_move(known, work, counts, cell, search.effort.expansion_edges, &node):
            moves.values[index] = max(
                chance_node_value(search, known, counts, &node, cell, reach, -1), 0
            )
            moves.dead[index] = node.possible == 1
        work.top = top
    return 0


cdef void _forget_idle_safe_cells(Knowledge* known) noexcept nogil:
    """A safe cell with no undecided neighbour has nothing to tell, so it needs no column."""
    cdef int index, kept = 0
    for index in range(known.safe_count):
        known.safe[kept] = known.safe[index]
        kept += known.around[known.safe[index]] != 0
    known.safe_count = kept


cdef int64_t _entries_per_layout(
    const ModelCount* counts, const Workspace* work, int breadth
) noexcept nogil:
    """The cache is cleared first, so it is no larger than the search could fill."""
    cdef double layouts = wide_to_double(counts.layouts)
    cdef double most = min(layouts, work.work_left / (64 * layouts), 16.0 * breadth * breadth)
    return <int64_t>max(most, <double>FEWEST_ENTRIES)
