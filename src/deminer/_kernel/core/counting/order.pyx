"""Chooses the order in which a large component's boxes are counted."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from deminer._kernel.core.base.workspace cimport StackMark, spend, take
from deminer._kernel.core.counting.component cimport CellBox


cdef enum:
    MOST_UNFINISHED = 24
    MOST_GREEDY_STARTS = 24
    CLUES_FOR_EACH_START = 8


cdef struct ClueBoxes:  # the boxes that touch a clue
    int32_t boxes[8]
    uint8_t box_count, cell_count, need


cdef struct Ordering:  # an order that is being put together
    const Component* component
    const ClueBoxes* clues
    int32_t* order  # of the boxes taken so far
    uint8_t* is_taken  # by box
    uint8_t* cells_taken  # by clue
    int32_t unfinished[MOST_UNFINISHED + 32]  # clues with some of their boxes taken
    int taken_count, unfinished_count
    double width  # a bound on the needs that the unfinished clues can have
    double cost  # the sum of the widths so far


cdef struct RankedClue:  # to sort by row and column, or by column and row
    int32_t major, minor, clue


cdef int reorder(Component* component, Workspace* work, int stride) except -1 nogil:
    cdef StackMark top = work.top
    cdef int box_count = component.box_count, clue_count = component.clue_count, attempt, box
    cdef int starts = min(1 + clue_count // CLUES_FOR_EACH_START, <int>MOST_GREEDY_STARTS)
    cdef CellBox* given = <CellBox*>take(work, box_count * sizeof(CellBox))
    cdef RankedClue* ranking = <RankedClue*>take(work, clue_count * sizeof(RankedClue))
    cdef int32_t* best = <int32_t*>take(work, box_count * sizeof(int32_t))
    cdef double best_cost = INFINITY
    cdef Ordering ordering
    ordering.component = component
    ordering.clues = _index_clues(component, work)
    ordering.order = <int32_t*>take(work, box_count * sizeof(int32_t))
    ordering.is_taken = <uint8_t*>take(work, box_count + clue_count)
    ordering.cells_taken = ordering.is_taken + box_count

    for attempt in range(starts + 2):
        memset(ordering.is_taken, 0, box_count + clue_count)
        ordering.taken_count = ordering.unfinished_count = 0
        ordering.width, ordering.cost = 1, 0
        if attempt < starts:
            # The last clue that was gathered is a far end of the component.
            _order_greedily(&ordering, clue_count - 1 - attempt * (clue_count // starts), best_cost)
        else:
            _order_by_scan(&ordering, ranking, stride, attempt == starts, best_cost)
        spend(work, 8 * ordering.taken_count)
        if ordering.taken_count == box_count and ordering.cost < best_cost:
            best_cost = ordering.cost
            memcpy(best, ordering.order, box_count * sizeof(int32_t))

    if best_cost < INFINITY:
        memcpy(given, component.boxes, box_count * sizeof(CellBox))
        for box in range(box_count):
            component.boxes[box] = given[best[box]]
    work.top = top
    return 0


cdef ClueBoxes* _index_clues(const Component* component, Workspace* work) except NULL nogil:
    cdef ClueBoxes* clues = <ClueBoxes*>take(work, component.clue_count * sizeof(ClueBoxes))
    cdef ClueBoxes* clue
    cdef int box, place
    memset(clues, 0, component.clue_count * sizeof(ClueBoxes))
    for box in range(component.box_count):
        for place in range(component.boxes[box].clue_count):
            clue = &clues[component.boxes[box].clues[place]]
            clue.need = component.needs[component.boxes[box].clues[place]]
            clue.boxes[clue.box_count] = box
            clue.box_count += 1
            clue.cell_count += component.boxes[box].size
    return clues


cdef void _order_greedily(Ordering* ordering, int clue, double cost_to_beat) noexcept nogil:
    """From one clue on, always finish the clue that leaves the narrowest layer."""
    cdef double narrowest, width
    cdef int place
    while _finish(ordering, clue, cost_to_beat) and ordering.unfinished_count:
        narrowest = INFINITY
        for place in range(ordering.unfinished_count):
            width = _widening(ordering, ordering.unfinished[place])
            if width < narrowest:
                narrowest, clue = width, ordering.unfinished[place]


cdef void _order_by_scan(
    Ordering* ordering, RankedClue* ranking, int stride, bint by_rows, double cost_to_beat
) noexcept nogil:
    cdef int clue, row, col, clue_count = ordering.component.clue_count
    for clue in range(clue_count):
        row = (ordering.component.clue_cells[clue] - 2) // stride
        col = (ordering.component.clue_cells[clue] - 2) % stride
        ranking[clue] = RankedClue(row, col, clue) if by_rows else RankedClue(col, row, clue)
    qsort(ranking, clue_count, sizeof(RankedClue), _compare)
    for clue in range(clue_count):
        if not _finish(ordering, ranking[clue].clue, cost_to_beat):
            return


cdef int _compare(const void* first, const void* second) noexcept nogil:
    cdef const RankedClue* a = <const RankedClue*>first
    cdef const RankedClue* b = <const RankedClue*>second
    return a.major - b.major if a.major != b.major else a.minor - b.minor


cdef bint _finish(Ordering* ordering, int finished, double cost_to_beat) noexcept nogil:
    """Take all the clue's remaining boxes. False if this order is no longer worth pursuing."""
    cdef const CellBox* box
    cdef int index, place, clue, kept = 0
    for index in range(ordering.clues[finished].box_count):
        if ordering.is_taken[ordering.clues[finished].boxes[index]]:
            continue
        ordering.is_taken[ordering.clues[finished].boxes[index]] = True
        ordering.order[ordering.taken_count] = ordering.clues[finished].boxes[index]
        box = &ordering.component.boxes[ordering.order[ordering.taken_count]]
        ordering.taken_count += 1
        for place in range(box.clue_count):
            clue = box.clues[place]
            if not ordering.cells_taken[clue]:
                ordering.unfinished[ordering.unfinished_count] = clue
                ordering.unfinished_count += 1
            ordering.width *= _count_in(ordering, clue, box.size)
        ordering.cost += ordering.width
    for place in range(ordering.unfinished_count):
        clue = ordering.unfinished[place]
        ordering.unfinished[kept] = clue
        kept += ordering.cells_taken[clue] < ordering.clues[clue].cell_count
    ordering.unfinished_count = kept
    return kept <= MOST_UNFINISHED and ordering.cost < cost_to_beat


cdef double _widening(Ordering* ordering, int finished) noexcept nogil:
    """The factor by which finishing this clue would change the width."""
    cdef const CellBox* box
    cdef double factor = 1
    cdef int sign, index, place
    for sign in range(1, -2, -2):  # The second round takes the first one back.
        for index in range(ordering.clues[finished].box_count):
            if not ordering.is_taken[ordering.clues[finished].boxes[index]]:
                box = &ordering.component.boxes[ordering.clues[finished].boxes[index]]
                for place in range(box.clue_count):
                    if sign > 0:
                        factor *= _count_in(ordering, box.clues[place], box.size)
                    else:
                        ordering.cells_taken[box.clues[place]] -= box.size
    return factor


cdef inline double _count_in(Ordering* ordering, int clue, int cells) noexcept nogil:
    cdef double before = _possible_needs(&ordering.clues[clue], ordering.cells_taken[clue])
    ordering.cells_taken[clue] += cells
    return _possible_needs(&ordering.clues[clue], ordering.cells_taken[clue]) / before


cdef inline int _possible_needs(const ClueBoxes* clue, int taken) noexcept nogil:
    return 1 + min(taken, clue.cell_count - taken, <int>clue.need, clue.cell_count - clue.need)
