"""Chooses the order in which a large component's boxes are counted."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from deminer._kernel.core.counting.component cimport Box
from deminer._kernel.core.base.workspace cimport Top, spend, take


cdef enum:
    MOST_UNFINISHED = 24
    MOST_GREEDY_STARTS = 24
    CLUES_FOR_EACH_START = 8


cdef struct Clue:
    int32_t boxes[8]
    uint8_t box_count, cell_count, need


cdef struct Trial:  # an order that is being put together
    const Component* component
    const Clue* clues
    int32_t* order
    uint8_t* is_taken  # by box
    uint8_t* cells_taken  # by clue
    int32_t unfinished[MOST_UNFINISHED + 32]
    int taken_count, unfinished_count
    double width  # a bound on the needs that the unfinished clues can have
    double cost  # the sum of the widths so far


cdef struct Ranked:
    int32_t major, minor, clue


cdef int reorder(Component* component, Workspace* work, int stride) except -1 nogil:
    cdef Top top = work.top
    cdef int box_count = component.box_count, clue_count = component.clue_count, attempt, box
    cdef int starts = min(1 + clue_count // CLUES_FOR_EACH_START, <int>MOST_GREEDY_STARTS)
    cdef Box* given = <Box*>take(work, box_count * sizeof(Box))
    cdef Ranked* ranking = <Ranked*>take(work, clue_count * sizeof(Ranked))
    cdef int32_t* best = <int32_t*>take(work, box_count * sizeof(int32_t))
    cdef double best_cost = INFINITY
    cdef Trial trial
    trial.component = component
    trial.clues = _index_clues(component, work)
    trial.order = <int32_t*>take(work, box_count * sizeof(int32_t))
    trial.is_taken = <uint8_t*>take(work, box_count + clue_count)
    trial.cells_taken = trial.is_taken + box_count

    for attempt in range(starts + 2):
        memset(trial.is_taken, 0, box_count + clue_count)
        trial.taken_count = trial.unfinished_count = 0
        trial.width, trial.cost = 1, 0
        if attempt < starts:
            # The last clue that was gathered is a far end of the component.
            _grow(&trial, clue_count - 1 - attempt * (clue_count // starts), best_cost)
        else:
            _sweep(&trial, ranking, stride, attempt == starts, best_cost)
        spend(work, 8 * trial.taken_count)
        if trial.taken_count == box_count and trial.cost < best_cost:
            best_cost = trial.cost
            memcpy(best, trial.order, box_count * sizeof(int32_t))

    if best_cost < INFINITY:
        memcpy(given, component.boxes, box_count * sizeof(Box))
        for box in range(box_count):
            component.boxes[box] = given[best[box]]
    work.top = top
    return 0


cdef Clue* _index_clues(const Component* component, Workspace* work) except NULL nogil:
    cdef Clue* clues = <Clue*>take(work, component.clue_count * sizeof(Clue))
    cdef Clue* clue
    cdef int box, place
    memset(clues, 0, component.clue_count * sizeof(Clue))
    for box in range(component.box_count):
        for place in range(component.boxes[box].clue_count):
            clue = &clues[component.boxes[box].clues[place]]
            clue.need = component.needs[component.boxes[box].clues[place]]
            clue.boxes[clue.box_count] = box
            clue.box_count += 1
            clue.cell_count += component.boxes[box].size
    return clues


cdef void _grow(Trial* trial, int clue, double cost_to_beat) noexcept nogil:
    """From one clue on, always finish the clue that leaves the narrowest layer."""
    cdef double narrowest, width
    cdef int place
    while _finish(trial, clue, cost_to_beat) and trial.unfinished_count:
        narrowest = INFINITY
        for place in range(trial.unfinished_count):
            width = _widening(trial, trial.unfinished[place])
            if width < narrowest:
                narrowest, clue = width, trial.unfinished[place]


cdef void _sweep(
    Trial* trial, Ranked* ranking, int stride, bint by_rows, double cost_to_beat
) noexcept nogil:
    cdef int clue, row, col, clue_count = trial.component.clue_count
    for clue in range(clue_count):
        row = (trial.component.clue_cells[clue] - 2) // stride
        col = (trial.component.clue_cells[clue] - 2) % stride
        ranking[clue] = Ranked(row, col, clue) if by_rows else Ranked(col, row, clue)
    qsort(ranking, clue_count, sizeof(Ranked), _compare)
    for clue in range(clue_count):
        if not _finish(trial, ranking[clue].clue, cost_to_beat):
            return


cdef int _compare(const void* first, const void* second) noexcept nogil:
    cdef const Ranked* a = <const Ranked*>first
    cdef const Ranked* b = <const Ranked*>second
    return a.major - b.major if a.major != b.major else a.minor - b.minor


cdef bint _finish(Trial* trial, int finished, double cost_to_beat) noexcept nogil:
    """Take all the clue's remaining boxes. False if this order is no longer worth pursuing."""
    cdef const Box* box
    cdef int index, place, clue, kept = 0
    for index in range(trial.clues[finished].box_count):
        if trial.is_taken[trial.clues[finished].boxes[index]]:
            continue
        trial.is_taken[trial.clues[finished].boxes[index]] = True
        trial.order[trial.taken_count] = trial.clues[finished].boxes[index]
        box = &trial.component.boxes[trial.order[trial.taken_count]]
        trial.taken_count += 1
        for place in range(box.clue_count):
            clue = box.clues[place]
            if not trial.cells_taken[clue]:
                trial.unfinished[trial.unfinished_count] = clue
                trial.unfinished_count += 1
            trial.width *= _count_in(trial, clue, box.size)
        trial.cost += trial.width
    for place in range(trial.unfinished_count):
        clue = trial.unfinished[place]
        trial.unfinished[kept] = clue
        kept += trial.cells_taken[clue] < trial.clues[clue].cell_count
    trial.unfinished_count = kept
    return kept <= MOST_UNFINISHED and trial.cost < cost_to_beat


cdef double _widening(Trial* trial, int finished) noexcept nogil:
    """The factor by which finishing this clue would change the width."""
    cdef const Box* box
    cdef double factor = 1
    cdef int sign, index, place
    for sign in range(1, -2, -2):  # The second round takes the first one back.
        for index in range(trial.clues[finished].box_count):
            if not trial.is_taken[trial.clues[finished].boxes[index]]:
                box = &trial.component.boxes[trial.clues[finished].boxes[index]]
                for place in range(box.clue_count):
                    if sign > 0:
                        factor *= _count_in(trial, box.clues[place], box.size)
                    else:
                        trial.cells_taken[box.clues[place]] -= box.size
    return factor


cdef inline double _count_in(Trial* trial, int clue, int cells) noexcept nogil:
    cdef double before = _possible_needs(&trial.clues[clue], trial.cells_taken[clue])
    trial.cells_taken[clue] += cells
    return _possible_needs(&trial.clues[clue], trial.cells_taken[clue]) / before


cdef inline int _possible_needs(const Clue* clue, int taken) noexcept nogil:
    return 1 + min(taken, clue.cell_count - taken, <int>clue.need, clue.cell_count - clue.need)
