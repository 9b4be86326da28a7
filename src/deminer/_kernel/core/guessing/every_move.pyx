"""Values a list of moves, by the endgame search or by lookahead."""

from deminer._kernel.core.base.number cimport wide_to_double
from deminer._kernel.core.base.workspace cimport Top
from deminer._kernel.core.guessing.endgame cimport MOST_LAYOUTS, Endgame, is_dead, set_up, wins_by
from deminer._kernel.core.guessing.outlook cimport Outlook, look_ahead
from deminer._kernel.core.guessing.search cimport begin, outlook_value
from deminer._kernel.core.logic.knowledge cimport SAFE, cell_at


cdef enum:
    FEWEST_ENTRIES = 16  # of the cache, for each layout


cdef int solve_moves(
    Knowledge* known, Workspace* work, const Census* census, int breadth, Request* request
) except -1 nogil:
    cdef Endgame game
    cdef Py_ssize_t index
    cdef int cell, column, wins
    if wide_to_double(census.layouts) > MOST_LAYOUTS:
        return TOO_HARD
    _forget_idle_safe_cells(known)
    if not set_up(&game, known, work, census, True, _entries_per_layout(census, work, breadth)):
        return TOO_HARD
    game.breadth, game.work_left = breadth, work.work_left
    for index in range(request.count):
        cell, column = _cell_of(known, request.clicks[index]), -1
        if known.state[cell] != SAFE:
            column = 0
            while game.table.cells[column] != cell:
                column += 1
            request.dead[index] = is_dead(&game, column)
        wins = wins_by(&game, column)
        if game.work_left < 0:
            return TOO_HARD
        request.values[index] = <double>wins / game.table.row_count
    return NARROWED if game.narrowed else SOLVED


cdef int estimate_moves(
    Search* search, const Knowledge* known, const Census* census, double reach, Request* request
) except -1 nogil:
    cdef Workspace* work = search.work
    begin(search, known, census)
    cdef Top top = work.top
    cdef Outlook outlook
    cdef Py_ssize_t index
    cdef int cell
    for index in range(request.count):
        if work.work_left < 0:
            break
        cell = _cell_of(known, request.clicks[index])
        if look_ahead(known, work, census, cell, search.effort.outlook_edges, &outlook):
            request.values[index] = max(
                outlook_value(search, known, census, &outlook, cell, reach, -1), 0
            )
            request.dead[index] = outlook.possible == 1
        work.top = top
    return 0


cdef inline int _cell_of(const Knowledge* known, int64_t click) noexcept nogil:
    return cell_at(known, click // known.width, click % known.width)


cdef void _forget_idle_safe_cells(Knowledge* known) noexcept nogil:
    """A safe cell with no undecided neighbour has nothing to tell, so it needs no column."""
    cdef int index, kept = 0
    for index in range(known.safe_count):
        known.safe[kept] = known.safe[index]
        kept += known.around[known.safe[index]] != 0
    known.safe_count = kept


cdef int64_t _entries_per_layout(
    const Census* census, const Workspace* work, int breadth
) noexcept nogil:
    """The cache is cleared first, so it is no larger than the search could fill."""
    cdef double layouts = wide_to_double(census.layouts)
    cdef double most = min(layouts, work.work_left / (64 * layouts), 16.0 * breadth * breadth)
    return <int64_t>max(most, <double>FEWEST_ENTRIES)
