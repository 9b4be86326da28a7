# Drops the chords that some best set does without. `pure/clicking/prune.py` states the rule.
#
# What the chord on trial touches is a set of bits: one for each of its groups, and above those
# one for each of its neighbours.

from libc.stdint cimport int32_t, uint32_t, uint8_t

from deminer._kernel.core.base.bits cimport count_bits, lowest_bit
from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.clicking.graph cimport (
    HUB,
    LONE,
    MINE,
    MOST_AROUND,
    Graph,
    Short,
    find,
    list_around,
    take_filled,
)


cdef enum:
    FIRST_NEIGHBOUR = 9
    GROUP_BITS = (1 << FIRST_NEIGHBOUR) - 1


ctypedef struct Trial:
    int rivals  # The first is to play nothing, and the neighbours come next.
    uint32_t shares[MOST_AROUND + 1]  # the bits that each touches or is linked to
    int extra[MOST_AROUND + 1]  # the clicks that each may cost, before the witness is known


ctypedef struct Marks:  # the bits that go with each chord and group. Between trials all are 0.
    uint32_t* chords
    uint32_t* groups


cdef inline uint8_t* prune(Graph* graph, Workspace* work) except NULL nogil:
    """Which chords stay. The others are taken out of the lists, but for the counts of hubs."""
    cdef uint8_t* stays = <uint8_t*>take_filled(work, graph.chords, 1)
    cdef uint8_t* in_doubt = <uint8_t*>take_filled(work, graph.chords, 1)
    cdef Marks marks
    marks.chords = <uint32_t*>take_filled(work, graph.chords * sizeof(uint32_t), 0)
    marks.groups = <uint32_t*>take_filled(work, graph.group_count * sizeof(uint32_t), 0)
    cdef int32_t[MOST_AROUND] around
    cdef int32_t chord, group, k, count
    cdef bint changed = True
    while changed:
        changed = False
        for chord in range(graph.chords):
            if not in_doubt[chord]:
                continue
            check_interrupt(&work.poller, 256)
            in_doubt[chord] = False
            count = list_around(graph, chord, around)
            if _has_witness(graph, marks, chord, around, count):
                continue
            stays[chord], changed = False, True
            for k in range(count):
                in_doubt[around[k]] = True
            for k in range(graph.near[chord].count):
                _remove(&graph.near[graph.near[chord].items[k]], chord)
            for k in range(graph.groups[chord].count):
                group = graph.groups[chord].items[k]
                if graph.kinds[group] != HUB:
                    _remove(&graph.members[group], chord)
    return stays


cdef inline void _remove(Short* short_list, int32_t item) noexcept nogil:
    cdef int k
    short_list.count -= 1
    for k in range(find(short_list.items, short_list.count, item), short_list.count):
        short_list.items[k] = short_list.items[k + 1]


cdef inline bint _has_witness(
    const Graph* graph, Marks marks, int32_t chord, const int32_t* around, int count
) noexcept nogil:
    cdef uint32_t[4] of_kind = [0, 0, 0, 0]
    cdef int32_t k, j, group, other, neighbours = graph.near[chord].count
    for k in range(graph.groups[chord].count):
        of_kind[graph.kinds[graph.groups[chord].items[k]]] |= 1 << k

    cdef Trial trial
    cdef uint32_t shares
    trial.rivals = count + 1
    trial.shares[0], trial.extra[0] = 0, count_bits(of_kind[HUB]) - 2
    _toggle_marks(graph, marks, chord)
    for k in range(count):
        other = around[k]
        shares, trial.extra[k + 1] = marks.chords[other], 0
        for j in range(graph.near[other].count):
            shares |= marks.chords[graph.near[other].items[j]]
        for j in range(graph.groups[other].count):
            group = graph.groups[other].items[j]
            shares |= marks.groups[group]
            trial.extra[k + 1] += (graph.kinds[group] == MINE) & (marks.groups[group] == 0)
        trial.shares[k + 1] = shares
        trial.extra[k + 1] += count_bits(of_kind[HUB] & ~shares)
    _toggle_marks(graph, marks, chord)

    cdef uint32_t near = ((1 << neighbours) - 1) << FIRST_NEIGHBOUR
    return _pick_neighbours(&trial, of_kind[LONE], of_kind[MINE], near)


cdef inline void _toggle_marks(const Graph* graph, Marks marks, int32_t chord) noexcept nogil:
    cdef int32_t k, j, other, group
    for k in range(graph.groups[chord].count):
        marks.groups[graph.groups[chord].items[k]] ^= 1 << k
    for k in range(graph.near[chord].count):
        other = graph.near[chord].items[k]
        marks.chords[other] ^= 1 << (FIRST_NEIGHBOUR + k)
        for j in range(graph.groups[other].count):
            group = graph.groups[other].items[j]
            if graph.kinds[group] == HUB:
                marks.groups[group] ^= 1 << (FIRST_NEIGHBOUR + k)


# `gains` are the lone cells that the chord alone opens, and the neighbours that it joins.
cdef inline bint _pick_neighbours(
    const Trial* trial, uint32_t gains, uint32_t mines, uint32_t undecided
) noexcept nogil:
    if not _beats_all(trial, gains | undecided, 0):
        return False
    if not undecided:
        return _pick_flags(trial, gains, mines, 0)
    cdef int first = lowest_bit(undecided)
    cdef uint32_t shares = trial.shares[first - FIRST_NEIGHBOUR + 1]
    return _pick_neighbours(
        trial, gains & ~(shares & GROUP_BITS) | 1 << first, mines & ~shares, undecided & ~shares
    ) or _pick_neighbours(trial, gains, mines, undecided & (undecided - 1))


cdef inline bint _pick_flags(
    const Trial* trial, uint32_t gains, uint32_t mines, uint32_t unflagged
) noexcept nogil:
    if not mines:
        return True
    cdef uint32_t shares, left, mine = mines & ~(mines - 1)
    cdef int k
    for k in range(1, trial.rivals):
        shares = trial.shares[k] & GROUP_BITS
        if shares & mine and not shares & unflagged:
            left = gains & ~shares
            if left == gains or _beats_all(trial, left, unflagged):
                if _pick_flags(trial, left, mines & ~shares, unflagged):
                    return True
    unflagged |= mine
    return _beats_all(trial, gains, unflagged) and _pick_flags(
        trial, gains, mines ^ mine, unflagged
    )


cdef inline bint _beats_all(const Trial* trial, uint32_t gains, uint32_t unflagged) noexcept nogil:
    cdef int k
    for k in range(trial.rivals):
        if (
            trial.extra[k] + count_bits(gains & ~trial.shares[k])
            <= (count_bits(unflagged & ~trial.shares[k]) if unflagged else 0)
        ):
            return False
    return True
