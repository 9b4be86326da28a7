# The graph that `_kernel/chord_graph.py` describes, and how it is found in a grid of roles.

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.base.workspace cimport Workspace, take


cdef enum:
    CLICK = 64
    ROOT = 0
    NONE = -1

    # The bits of a cell's role.
    UNFLAGGED = 1
    COVERED = 2
    OPEN = 4
    ZERO = 8
    FIXED = 16
    FREE = 32
    SPREADS = ZERO | FIXED  # Once it is open, so are its neighbours.

    # The kinds of group.
    MINE = 1
    LONE = 2
    HUB = 3

    MOST_AROUND = 24  # chords that are near one, or share a mine or a lone cell with it


ctypedef struct Short:  # a list of chords or groups
    int32_t count
    int32_t items[9]


ctypedef struct Graph:
    int32_t chords
    int32_t group_count
    uint8_t* kinds  # of each group
    Short* groups  # of each chord
    Short* near  # of each chord
    Short* members  # of each group. A hub has only their count.


cdef inline void append(Short* short_list, int32_t item) noexcept nogil:
    short_list.items[short_list.count] = item
    short_list.count += 1


cdef inline int find(const int32_t* items, int count, int32_t item) noexcept nogil:
    """The item's place, or `count`."""
    cdef int k = 0
    while k < count and items[k] != item:
        k += 1
    return k


cdef inline bint holds(const Short* short_list, int32_t item) noexcept nogil:
    return find(short_list.items, short_list.count, item) < short_list.count


cdef inline void* take_filled(Workspace* work, size_t size, int byte) except NULL nogil:
    return memset(take(work, size), byte, size)


cdef inline int take_chords(Graph* graph, Workspace* work) except -1 nogil:
    graph.groups = <Short*>take_filled(work, graph.chords * sizeof(Short), 0)
    graph.near = <Short*>take_filled(work, graph.chords * sizeof(Short), 0)
    return 0


cdef inline int list_members(Graph* graph, Workspace* work) except -1 nogil:
    cdef int32_t chord, group, k
    graph.members = <Short*>take(work, graph.group_count * sizeof(Short))
    for chord in range(graph.chords):  # Only the groups that some chord touches are ever read.
        for k in range(graph.groups[chord].count):
            graph.members[graph.groups[chord].items[k]].count = 0
    for chord in range(graph.chords):
        for k in range(graph.groups[chord].count):
            group = graph.groups[chord].items[k]
            if graph.kinds[group] == HUB:
                graph.members[group].count += 1
            else:
                append(&graph.members[group], chord)
    return 0


cdef inline int list_around(const Graph* graph, int32_t chord, int32_t* around) noexcept nogil:
    """The chords that are near this one, and then those that share a mine or a lone cell."""
    cdef int k, j, count = graph.near[chord].count
    cdef int32_t group, other
    for k in range(count):
        around[k] = graph.near[chord].items[k]
    for k in range(graph.groups[chord].count):
        group = graph.groups[chord].items[k]
        if graph.kinds[group] != HUB:
            for j in range(graph.members[group].count):
                other = graph.members[group].items[j]
                if other != chord and find(around, count, other) == count:
                    around[count] = other
                    count += 1
    return count


cdef inline int build(
    Graph* graph, Workspace* work, const uint8_t* roles, int32_t width, int32_t* cells
) except -1 nogil:
    """Fill a graph that has its zeroed `kinds`, one a cell, and `cells`. Returns the base."""
    cdef int32_t size = graph.group_count, cell, chord, k, role, around
    cdef int32_t[9] steps = [-width - 1, -width, -width + 1, -1, 0, 1, width - 1, width, width + 1]
    cdef int32_t* group_of = <int32_t*>take_filled(work, size * sizeof(int32_t), NONE)
    cdef int32_t* chord_at = <int32_t*>take_filled(work, size * sizeof(int32_t), NONE)
    cdef int base = _label_hubs(graph, work, roles, steps, group_of)
    graph.chords = 0
    for cell in range(size):
        check_interrupt(&work.poller, 4)
        role = roles[cell]
        if not role or role & SPREADS:
            base += (role & FIXED) != 0
            continue
        around = 0
        for k in range(4):
            around |= roles[cell + steps[k]] | roles[cell - steps[k]]
        if role & UNFLAGGED and around & FIXED:
            base += 1
        elif role & UNFLAGGED:
            group_of[cell], graph.kinds[cell] = cell, MINE
        elif role & COVERED and not around & SPREADS:
            group_of[cell], graph.kinds[cell] = cell, LONE
            base += 1
        if role & FREE and around & COVERED:
            cells[graph.chords], chord_at[cell] = cell, graph.chords
            graph.chords += 1

    take_chords(graph, work)
    cdef int32_t group, other
    for chord in range(graph.chords):
        check_interrupt(&work.poller, 64)
        cell = cells[chord]
        for k in range(9):
            group = ROOT if steps[k] == 0 and roles[cell] & OPEN else group_of[cell + steps[k]]
            if group != NONE and not holds(&graph.groups[chord], group):
                append(&graph.groups[chord], group)
        for k in range(4):
            other = chord_at[cell + steps[k]]
            if other != NONE and not _share_hub(graph, chord, other):
                append(&graph.near[chord], other)
                append(&graph.near[other], chord)
    list_members(graph, work)
    return base


cdef inline bint _share_hub(const Graph* graph, int32_t one, int32_t other) noexcept nogil:
    cdef int32_t k, group
    for k in range(graph.groups[one].count):
        group = graph.groups[one].items[k]
        if graph.kinds[group] == HUB and holds(&graph.groups[other], group):
            return True
    return False


cdef inline int _label_hubs(
    Graph* graph, Workspace* work, const uint8_t* roles, const int32_t* steps, int32_t* hub_of
) except -1 nogil:
    """Returns how many there are besides the root."""
    cdef int32_t* waiting = <int32_t*>take(work, graph.group_count * sizeof(int32_t))
    cdef int32_t cell, hubs = 0
    graph.kinds[ROOT] = HUB
    for cell in range(graph.group_count):
        if roles[cell] & FIXED and roles[cell] & OPEN and hub_of[cell] == NONE:
            hub_of[cell] = ROOT
            _spread(cell, roles, steps, hub_of, waiting)
    for cell in range(graph.group_count):
        if roles[cell] & SPREADS and hub_of[cell] == NONE:
            hub_of[cell], graph.kinds[cell] = cell, HUB
            _spread(cell, roles, steps, hub_of, waiting)
            hubs += 1
    return hubs


cdef inline void _spread(
    int32_t seed, const uint8_t* roles, const int32_t* steps, int32_t* hub_of, int32_t* waiting
) noexcept nogil:
    cdef int32_t k, cell, other, count = 1
    waiting[0] = seed
    while count:
        count -= 1
        cell = waiting[count]
        for k in range(9):
            other = cell + steps[k]
            if roles[other] & SPREADS and hub_of[other] == NONE:
                hub_of[other] = hub_of[seed]
                waiting[count] = other
                count += 1
