# The cheapest set of chords, by dynamic programming over a frontier. `pure/clicking/tabulation.py`
# states it plainly, and counts the same work.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from deminer._kernel.core.base.bits cimport count_bits, lowest_bit
from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.base.workspace cimport Buffer, Workspace, reserve
from deminer._kernel.core.clicking.frontier cimport (
    Decision,
    Frontier,
    decide,
    start_frontier,
    with_rims,
)
from deminer._kernel.core.clicking.graph cimport CLICK, NONE, Graph
from deminer._kernel.core.clicking.order cimport MOST_SLOTS


cdef enum:
    MOST_STATES = 1 << 18
    MOST_TRAIL = 1 << 23
    FEW_STATES = 16
    WORK_PER_STATE = 8
    WORK_PER_CHORD = 200

    DROPPED = -2
    MOST_NEW_COMPONENTS = 10  # at one chord: its own, and a hub for each of its groups


ctypedef struct Partial:  # a state: a choice among the chords that have been decided
    uint64_t has  # its slots
    int32_t cost
    int32_t next  # the state before it that agrees far from the chord; or NONE, or DROPPED
    int32_t first  # where its components are in the layer's `ports`
    int32_t components
    int32_t trail  # the last chord that it chose, or NONE


ctypedef struct Link:  # of a trail
    int32_t chord
    int32_t before


ctypedef struct Bucket:  # of a hash table: the states that agree far from the chord
    uint64_t key
    int32_t last
    int32_t is_free


ctypedef struct Layer:  # the states after one chord
    Buffer states
    Buffer ports  # a word for each component
    int32_t count
    int32_t living
    int32_t components


ctypedef struct Tabulation:
    Frontier frontier
    Layer old, new
    Buffer table, trail
    int32_t trail_length
    int32_t cost  # the least, once it has run
    int64_t work
    int64_t allowance


cdef inline void free_tabulation(Tabulation* tabulation) noexcept nogil:
    free(tabulation.old.states.data)
    free(tabulation.old.ports.data)
    free(tabulation.new.states.data)
    free(tabulation.new.ports.data)
    free(tabulation.table.data)
    free(tabulation.trail.data)


cdef inline int tabulate(
    Tabulation* tabulation,
    const Graph* graph,
    Workspace* work,
    const int32_t* order,
    const int32_t* prices,
    uint8_t* chosen,
) except -1 nogil:
    """Set `chosen` from all zeros but for the allowance. Returns 0 past a limit."""
    start_frontier(&tabulation.frontier, graph, work)
    cdef Partial* states = <Partial*>reserve(&tabulation.old.states, sizeof(Partial))
    reserve(&tabulation.old.ports, 0)
    states[0] = Partial(has=0, cost=0, next=NONE, first=0, components=0, trail=NONE)
    tabulation.old.count = tabulation.old.living = 1
    cdef int32_t k
    for k in range(graph.chords):
        if not _advance(tabulation, work, order[k], prices[order[k]]):
            return 0
        tabulation.old, tabulation.new = tabulation.new, tabulation.old

    cdef Partial* best = NULL
    states = <Partial*>tabulation.old.states.data
    for k in range(tabulation.old.count):
        if states[k].next != DROPPED and (best == NULL or states[k].cost < best.cost):
            best = &states[k]
    tabulation.cost, k = best.cost, best.trail
    cdef const Link* trail = <Link*>tabulation.trail.data
    while k != NONE:
        chosen[trail[k].chord] = True
        k = trail[k].before
    return 1


cdef inline int _advance(
    Tabulation* tabulation, Workspace* work, int32_t chord, int32_t price
) except -1 nogil:
    cdef Decision decision = decide(&tabulation.frontier, chord)
    cdef int32_t living = tabulation.old.living
    cdef uint64_t far = ~decision.local if living > FEW_STATES else 0
    tabulation.work += WORK_PER_CHORD

    cdef size_t buckets = 2
    cdef int shift = 63
    while far and buckets <= 2 * <size_t>living:
        buckets, shift = 2 * buckets, shift - 1
    cdef Bucket* table = <Bucket*>reserve(&tabulation.table, buckets * sizeof(Bucket))
    memset(table, NONE, buckets * sizeof(Bucket))
    cdef Partial* children = <Partial*>reserve(&tabulation.new.states, 2 * living * sizeof(Partial))
    cdef size_t components = tabulation.old.components + MOST_NEW_COMPONENTS * living
    reserve(&tabulation.new.ports, 2 * components * sizeof(uint64_t))
    cdef size_t links = tabulation.trail_length + living
    cdef Link* trail = <Link*>reserve(&tabulation.trail, links * sizeof(Link))
    tabulation.new.count = tabulation.new.living = tabulation.new.components = 0

    cdef const Partial* states = <Partial*>tabulation.old.states.data
    cdef Partial* child
    cdef Bucket* bucket
    cdef int32_t k, is_chosen
    cdef int64_t work_before
    for k in range(tabulation.old.count):
        if states[k].next == DROPPED:
            continue
        work_before = tabulation.work
        for is_chosen in range(2):
            child = &children[tabulation.new.count]
            _follow(tabulation, &states[k], &decision, is_chosen, price, child)
            bucket = _find_bucket(table, buckets, shift, child.has & far)
            if not _survives(tabulation, child, &bucket.last):
                continue
            child.next, bucket.last = bucket.last, tabulation.new.count
            tabulation.new.count += 1
            tabulation.new.living += 1
            tabulation.new.components += child.components
            if is_chosen:
                trail[tabulation.trail_length] = Link(chord=chord, before=child.trail)
                child.trail = tabulation.trail_length
                tabulation.trail_length += 1
        if tabulation.work > tabulation.allowance or tabulation.trail_length > MOST_TRAIL:
            return 0
        check_interrupt(&work.poller, 4 * (tabulation.work - work_before))
    return tabulation.new.living <= MOST_STATES


cdef inline Bucket* _find_bucket(
    Bucket* table, size_t buckets, int shift, uint64_t key
) noexcept nogil:
    cdef size_t place = <size_t>((key * 0x9E3779B97F4A7C15ULL) >> shift)
    while not table[place].is_free and table[place].key != key:
        place = (place + 1) & (buckets - 1)
    table[place].key, table[place].is_free = key, False
    return &table[place]


cdef inline void _follow(
    Tabulation* tabulation,
    const Partial* state,
    const Decision* decision,
    bint is_chosen,
    int32_t price,
    Partial* child,
) noexcept nogil:
    """The state after the chord is chosen or left out, at the end of the new layer."""
    cdef const Frontier* frontier = &tabulation.frontier
    cdef const uint64_t* old = <uint64_t*>tabulation.old.ports.data + state.first
    cdef uint64_t* new = <uint64_t*>tabulation.new.ports.data + tabulation.new.components
    cdef uint64_t joins = decision.joins if is_chosen else 0
    cdef uint64_t ports, has = state.has, hubs = decision.new_hubs, joined = 0, all_ports = 0
    cdef int k = 0, count = 0, clicks = 0
    while k < state.components or hubs:
        if k < state.components:
            ports = old[k]
            k += 1
        else:
            ports = hubs & ~(hubs - 1)
            hubs ^= ports
        if ports & joins:
            joined |= ports
            clicks -= 1
        elif ports & ~decision.freed:
            new[count] = with_rims(frontier, ports & ~decision.freed)
            all_ports |= new[count]
            count += 1
    if is_chosen:
        ports = (joined | decision.reaches) & ~decision.freed
        if ports:
            new[count] = with_rims(frontier, ports)
            all_ports |= new[count]
            count += 1
        clicks += count_bits(decision.mines & ~has)
        has |= decision.mines | decision.lone
    clicks -= count_bits(has & decision.lone & decision.freed)
    child.has = has & frontier.used & ~frontier.ports | all_ports
    child.cost = state.cost + CLICK * clicks + is_chosen * price
    child.first, child.components, child.trail = tabulation.new.components, count, state.trail
    tabulation.work += WORK_PER_STATE


cdef inline bint _survives(
    Tabulation* tabulation, const Partial* child, int32_t* link
) noexcept nogil:
    """Whether no rival dominates the child. Those that it dominates on the way are dropped."""
    cdef Partial* states = <Partial*>tabulation.new.states.data
    cdef Partial* rival
    while link[0] != NONE:
        tabulation.work += 1
        rival = &states[link[0]]
        if rival.cost <= child.cost and _dominates(tabulation, rival, child):
            return False
        if child.cost <= rival.cost and _dominates(tabulation, child, rival):
            link[0], rival.next = rival.next, DROPPED
            tabulation.new.living -= 1
        else:
            link = &rival.next
    return True


cdef inline bint _dominates(
    const Tabulation* tabulation, const Partial* cheap, const Partial* dear
) noexcept nogil:
    cdef const Frontier* frontier = &tabulation.frontier
    cdef int lead = <uint32_t>(dear.cost - cheap.cost) // CLICK
    cdef uint64_t lacks = dear.has & ~cheap.has
    if not _is_worth_at_most(frontier, lacks, lead):  # Most pairs fail this first guess.
        return False
    lacks &= ~frontier.ports

    cdef const uint64_t* mine = <uint64_t*>tabulation.new.ports.data + cheap.first
    cdef const uint64_t* theirs = <uint64_t*>tabulation.new.ports.data + dear.first
    cdef uint64_t ports, matched = 0
    cdef int k, j, score, best, best_score
    for k in range(dear.components):
        ports, best, best_score = theirs[k], NONE, 0
        for j in range(min(cheap.components, <int>MOST_SLOTS)):
            if ports & mine[j]:
                score = 2 * count_bits(ports & mine[j]) - 3 * <int>(matched >> j & 1)
                if score > best_score:
                    best, best_score = j, score
        if best != NONE:
            lead -= matched >> best & 1
            matched |= <uint64_t>1 << best
            ports &= ~mine[best]
        lacks |= ports
        while lacks & ports:
            lacks = _less_exclusive_set(frontier, lacks, lowest_bit(lacks & ports))
            lead -= 1
        if lead < 0:
            return False
    return _is_worth_at_most(frontier, lacks, lead)


cdef inline bint _is_worth_at_most(
    const Frontier* frontier, uint64_t slots, int clicks
) noexcept nogil:
    while slots and clicks:
        slots = _less_exclusive_set(frontier, slots, lowest_bit(slots))
        clicks -= 1
    return not slots


cdef inline uint64_t _less_exclusive_set(
    const Frontier* frontier, uint64_t slots, int slot
) noexcept nogil:
    """The slots less a set that holds `slot`, and that is worth one click at most."""
    cdef uint64_t allowed = slots & frontier.exclusive[slot]
    slots ^= <uint64_t>1 << slot
    while allowed:
        slot = lowest_bit(allowed)
        slots ^= <uint64_t>1 << slot
        allowed &= frontier.exclusive[slot]
    return slots
