# What the tabulation remembers of the decided chords: one bit, or slot, for each thing.
# `pure/clicking/frontier.py` says what the slots mean, and which are exclusive.

from libc.stdint cimport int32_t, uint64_t, uint8_t

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.clicking.graph cimport (
    HUB,
    LONE,
    MINE,
    MOST_AROUND,
    Graph,
    Short,
    list_around,
    take_filled,
)
from deminer._kernel.core.clicking.order cimport MOST_SLOTS


cdef enum:
    CHORD = 0  # the kind of a slot that belongs to no group


ctypedef struct Frontier:
    const Graph* graph
    uint8_t* is_decided  # for each chord
    int32_t* decided  # how many of each group's chords are
    uint64_t* chord_slots  # the bit of each, or 0
    uint64_t* group_slots
    uint64_t used
    uint64_t ports
    uint64_t of_kind[4]
    int32_t owner[MOST_SLOTS]  # the chord or group of each slot
    uint64_t exclusive[MOST_SLOTS]
    uint64_t rims[MOST_SLOTS]  # for a hub's slot, the ports of the chords on it


ctypedef struct Decision:  # one chord, as sets of slots
    uint64_t mines
    uint64_t lone
    uint64_t joins  # its own port, and its hubs
    uint64_t reaches  # the ports of its undecided neighbours
    uint64_t new_hubs
    uint64_t freed  # the slots that end with it
    uint64_t local  # the slots that it and the chords around it touch


cdef inline int start_frontier(
    Frontier* frontier, const Graph* graph, Workspace* work
) except -1 nogil:
    """Set up a frontier that is all zeros."""
    frontier.graph = graph
    frontier.is_decided = <uint8_t*>take_filled(work, graph.chords, 0)
    frontier.decided = <int32_t*>take_filled(work, graph.group_count * sizeof(int32_t), 0)
    frontier.chord_slots = <uint64_t*>take_filled(work, graph.chords * sizeof(uint64_t), 0)
    frontier.group_slots = <uint64_t*>take_filled(work, graph.group_count * sizeof(uint64_t), 0)
    return 0


cdef inline Decision decide(Frontier* frontier, int32_t chord) noexcept nogil:
    cdef const Graph* graph = frontier.graph
    cdef Decision decision
    cdef int32_t k, group, other
    cdef uint64_t before = frontier.used
    for k in range(graph.groups[chord].count):
        group = graph.groups[chord].items[k]
        if not frontier.group_slots[group]:
            frontier.group_slots[group] = _take_slot(frontier, group, graph.kinds[group])
    for k in range(graph.near[chord].count):
        other = graph.near[chord].items[k]
        if not frontier.is_decided[other] and not frontier.chord_slots[other]:
            frontier.chord_slots[other] = _take_slot(frontier, other, CHORD)
    frontier.is_decided[chord] = True

    cdef uint64_t touched = _touched_by(frontier, chord)
    decision.mines = touched & frontier.of_kind[MINE]
    decision.lone = touched & frontier.of_kind[LONE]
    decision.joins = touched & ~(decision.mines | decision.lone)
    decision.reaches = _union(frontier.chord_slots, &graph.near[chord])
    decision.new_hubs = frontier.of_kind[HUB] & ~before
    decision.local = touched
    cdef int32_t[MOST_AROUND] around
    for k in range(list_around(graph, chord, around)):
        if not frontier.is_decided[around[k]]:
            decision.local |= _touched_by(frontier, around[k])

    decision.freed, frontier.chord_slots[chord] = frontier.chord_slots[chord], 0
    for k in range(graph.groups[chord].count):
        group = graph.groups[chord].items[k]
        frontier.decided[group] += 1
        if frontier.decided[group] == graph.members[group].count:
            decision.freed |= frontier.group_slots[group]
    frontier.used &= ~decision.freed
    for k in range(4):
        frontier.of_kind[k] &= frontier.used
    frontier.ports = frontier.of_kind[CHORD] | frontier.of_kind[HUB]
    _find_exclusions(frontier)
    return decision


cdef inline uint64_t with_rims(const Frontier* frontier, uint64_t slots) noexcept nogil:
    cdef uint64_t hubs = slots & frontier.of_kind[HUB]
    while hubs:
        slots |= frontier.rims[lowest_bit(hubs)]
        hubs &= hubs - 1
    return slots


cdef inline uint64_t _take_slot(Frontier* frontier, int32_t owner, int kind) noexcept nogil:
    cdef uint64_t slot = ~frontier.used & (frontier.used + 1)
    frontier.used |= slot
    frontier.of_kind[kind] |= slot
    frontier.owner[lowest_bit(slot)] = owner
    return slot


cdef inline uint64_t _union(const uint64_t* slots, const Short* owners) noexcept nogil:
    cdef uint64_t bits = 0
    cdef int k
    for k in range(owners.count):
        bits |= slots[owners.items[k]]
    return bits


cdef inline uint64_t _touched_by(const Frontier* frontier, int32_t chord) noexcept nogil:
    return frontier.chord_slots[chord] | _union(frontier.group_slots, &frontier.graph.groups[chord])


cdef inline void _find_exclusions(Frontier* frontier) noexcept nogil:
    cdef const Graph* graph = frontier.graph
    cdef uint64_t[MOST_SLOTS] touched
    cdef uint64_t left, others
    cdef const Short* members
    cdef int slot, k
    for slot in range(MOST_SLOTS):
        frontier.exclusive[slot] = frontier.rims[slot] = 0

    left = frontier.of_kind[CHORD]
    while left:
        slot, left = lowest_bit(left), left & (left - 1)
        touched[slot] = _touched_by(frontier, frontier.owner[slot])
        _add_to_each(frontier.rims, touched[slot] & frontier.of_kind[HUB], slot)

    left = frontier.of_kind[CHORD] | frontier.of_kind[MINE]
    while left:
        slot, left = lowest_bit(left), left & (left - 1)
        if frontier.of_kind[CHORD] >> slot & 1:
            others = with_rims(frontier, touched[slot] & ~frontier.of_kind[MINE])
            others |= _union(frontier.chord_slots, &graph.near[frontier.owner[slot]])
            others &= ~(<uint64_t>1 << slot)
        else:
            others, members = frontier.of_kind[LONE], &graph.members[frontier.owner[slot]]
            for k in range(members.count):
                if others and not frontier.is_decided[members.items[k]]:
                    others &= _touched_by(frontier, members.items[k])
        frontier.exclusive[slot] |= others
        _add_to_each(frontier.exclusive, others, slot)


cdef inline void _add_to_each(uint64_t* sets, uint64_t which, int slot) noexcept nogil:
    while which:
        sets[lowest_bit(which)] |= <uint64_t>1 << slot
        which &= which - 1
