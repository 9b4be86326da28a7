# The order in which the tabulation decides the chords. `pure/clicking/order.py` states the rule.

from libc.stdint cimport INT32_MAX, int32_t, uint8_t

from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.base.workspace cimport Workspace, take
from deminer._kernel.core.clicking.graph cimport MOST_AROUND, Graph, list_around, take_filled


cdef enum:
    MOST_SLOTS = 64


ctypedef struct Progress:
    int32_t* decided  # how many of each group's chords are
    uint8_t* reached  # whether each chord is decided, or beside one that is


cdef inline int choose_order(const Graph* graph, Workspace* work, int32_t* order) except -1 nogil:
    """Fill `order`. Returns 0 if the frontier would be too wide."""
    cdef int[3] chords_per_slot = [10, 25, 60]
    cdef int k
    for k in range(3):
        if _greedy_order(graph, work, chords_per_slot[k], order):
            return 1
    return 0


cdef inline int _greedy_order(
    const Graph* graph, Workspace* work, int chords_per_slot, int32_t* order
) except -1 nogil:
    cdef Progress progress
    progress.decided = <int32_t*>take_filled(work, graph.group_count * sizeof(int32_t), 0)
    progress.reached = <uint8_t*>take_filled(work, graph.chords, 0)
    cdef uint8_t* listed = <uint8_t*>take_filled(work, graph.chords, 0)
    cdef uint8_t* is_decided = <uint8_t*>take_filled(work, graph.chords, 0)
    cdef int32_t* touched = <int32_t*>take(work, graph.chords * sizeof(int32_t))
    cdef int32_t[MOST_AROUND] around
    cdef int32_t step, k, chord, best, first = 0, count = 0, slots = 0
    for step in range(graph.chords):
        while is_decided[first]:
            first += 1
        if not listed[first]:
            touched[count], listed[first] = first, True
            count += 1
        check_interrupt(&work.poller, 8 * count)
        best = _best_of(graph, progress, touched, count, chords_per_slot)
        chord = order[step] = touched[best]
        count -= 1
        touched[best] = touched[count]

        slots += _new_slots(graph, progress, chord)
        if slots > MOST_SLOTS:
            return 0
        slots -= _freed_slots(graph, progress, chord)
        is_decided[chord] = progress.reached[chord] = True
        for k in range(graph.near[chord].count):
            progress.reached[graph.near[chord].items[k]] = True
        for k in range(graph.groups[chord].count):
            progress.decided[graph.groups[chord].items[k]] += 1
        for k in range(list_around(graph, chord, around)):
            if not listed[around[k]]:
                touched[count], listed[around[k]] = around[k], True
                count += 1
    return 1


cdef inline int32_t _best_of(
    const Graph* graph,
    Progress progress,
    const int32_t* touched,
    int32_t count,
    int chords_per_slot,
) noexcept nogil:
    cdef int32_t k, chord, rank, best = 0, best_rank = INT32_MAX
    for k in range(count):
        chord = touched[k]
        rank = _new_slots(graph, progress, chord) - _freed_slots(graph, progress, chord)
        rank = chords_per_slot * rank + chord
        if rank < best_rank or (rank == best_rank and chord < touched[best]):
            best, best_rank = k, rank
    return best


cdef inline int _new_slots(const Graph* graph, Progress progress, int32_t chord) noexcept nogil:
    cdef int k, slots = 0
    for k in range(graph.groups[chord].count):
        slots += progress.decided[graph.groups[chord].items[k]] == 0
    for k in range(graph.near[chord].count):
        slots += not progress.reached[graph.near[chord].items[k]]
    return slots


cdef inline int _freed_slots(const Graph* graph, Progress progress, int32_t chord) noexcept nogil:
    cdef int32_t k, group, slots = progress.reached[chord]
    for k in range(graph.groups[chord].count):
        group = graph.groups[chord].items[k]
        slots += progress.decided[group] + 1 == graph.members[group].count
    return slots
