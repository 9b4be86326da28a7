"""Lists a small component's solutions, box by box, and weighs them."""

from libc.stdint cimport INT32_MAX, uint64_t, uint8_t
from libc.string cimport memset

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.base.number cimport uncertain
from deminer._kernel.core.base.workspace cimport StackMark, spend, take
from deminer._kernel.core.counting.component cimport CellBox, End, Solution
from deminer._kernel.core.counting.diagram cimport BUILT, UNTALLIED, build
from deminer._kernel.core.counting.needs cimport (
    LOW_GUARDS, LOW_SLOTS, Layer, finishing_slots, plan_layers
)

from math import comb


cdef enum:  # Above its boxes, a partial solution's `choices` has the two tallies of an End.
    SHOWN_SHIFT = 52
    MINES_SHIFT = 56
    END_BUCKETS = 128


cdef struct Partial:
    uint64_t needs  # the low word of a Key
    uint64_t choices
    double ways


cdef double WAYS[9][9]  # by a box's size and its mines
cdef uint8_t BITS[9]  # by a box's size
cdef double BIT_VALUES[9][4]  # likewise: the mines that each of its bits stands for
cdef double DIGITS[16][4]  # of four bits
for size in range(9):
    WAYS[size][:] = [comb(size, mines) for mines in range(9)]
    BITS[size] = size.bit_length()
    BIT_VALUES[size][:] = [(bit < BITS[size]) << bit for bit in range(4)]
for nibble in range(16):
    DIGITS[nibble][:] = [nibble >> bit & 1 for bit in range(4)]


cdef int list_or_build(
    Component* component, Workspace* work, int most_mines, int64_t most_edges
) except -1 nogil:
    cdef bint may_list = most_mines != UNTALLIED and not (work.wide or work.only_diagrams)
    if may_list and component.box_count <= SHOWN_SHIFT and _list(component, work, most_mines):
        return BUILT
    return build(component, work, most_mines, most_edges)


cdef inline int _list(Component* component, Workspace* work, int most_mines) except -1 nogil:
    """False if there are too many solutions, or none."""
    cdef StackMark top = work.top
    cdef Partial lists[2][MOST_SOLUTIONS]
    cdef Partial* parents = lists[0]
    cdef Partial* children = lists[1]
    cdef const Layer* layers
    cdef const CellBox* box
    cdef Py_ssize_t count = plan_layers(component, work, LOW_SLOTS, &layers), index
    cdef Py_ssize_t place = 0, steps = component.box_count
    cdef uint64_t each_mine
    parents[0] = Partial(LOW_GUARDS, 0, 1)
    for index in range(component.box_count):
        box = &component.boxes[index]
        each_mine = (<uint64_t>1 << MINES_SHIFT - SHOWN_SHIFT | box.watched) << SHOWN_SHIFT
        each_mine += <uint64_t>1 << place
        place += BITS[box.size]
        if not count or place > SHOWN_SHIFT:
            count = 0
            break
        count = _extend(parents, count, &layers[index], box.size, each_mine, children)
        parents, children, steps = children, parents, steps + count
    work.top = top
    if not count or not _keep(component, work, parents, count, most_mines):
        return False
    component.work = steps if component.cell_count <= most_mines else 0
    spend(work, steps)
    return True


cdef inline Py_ssize_t _extend(
    const Partial* parent, Py_ssize_t count, const Layer* layer, uint64_t size, uint64_t each_mine,
    Partial* children,
) noexcept nogil:
    """Try each number of mines in a box after each parent. Returns how many fit; 0 if too many may.

    One that does not fit is written over, and the tries are one loop: both are quicker than a
    branch that cannot be predicted.
    """
    cdef uint64_t finished = finishing_slots(layer), entering = layer.entering.low
    cdef uint64_t slots = layer.each_mine.low, limit = layer.room.low + 2 * LOW_GUARDS
    cdef uint64_t mines = 0, needs, shift
    cdef const Partial* end = parent + count
    cdef const double* ways = WAYS[size]
    cdef Partial* child = children
    if finished:
        shift = lowest_bit(finished)
        while parent != end:
            needs = parent.needs + entering
            mines = needs >> shift & 7
            needs -= mines * slots
            child[0] = Partial(needs, parent.choices + mines * each_mine, parent.ways * ways[mines])
            child += not ~(needs & (limit - needs)) & LOW_GUARDS
            parent += 1
    elif count * (size + 1) <= MOST_SOLUTIONS:
        while parent != end:
            needs = parent.needs + entering - mines * slots
            child[0] = Partial(needs, parent.choices + mines * each_mine, parent.ways * ways[mines])
            child += not ~(needs & (limit - needs)) & LOW_GUARDS
            parent += mines == size
            mines = (mines + 1) & -<uint64_t>(mines != size)
    return child - children


cdef inline int _keep(
    Component* component, Workspace* work, const Partial* found, Py_ssize_t found_count,
    int most_mines,
) except -1 nogil:
    """Sort the solutions into ends. False if none is left, or if two ends share a bucket."""
    cdef Solution* solutions = <Solution*>take(
        work, found_count * (sizeof(Solution) + sizeof(double) + sizeof(End))
    )
    cdef double* paths = <double*>(solutions + found_count)
    cdef End* ends = <End*>(paths + found_count)
    cdef uint8_t buckets[END_BUCKETS]  # 1 + an end
    cdef Py_ssize_t count = 0, end_count = 0, index, end, is_new, mines, shown
    cdef uint64_t some = 0, every = ~some, choices, clashes = 0
    memset(buckets, 0, END_BUCKETS // 2)
    memset(buckets + END_BUCKETS // 2, 0, END_BUCKETS // 2)
    for index in range(found_count):
        choices = found[index].choices
        mines, shown = choices >> MINES_SHIFT, choices >> SHOWN_SHIFT & 15
        if mines > most_mines:
            continue
        ends[end_count], paths[end_count] = End(mines, shown), 0
        end = buckets[(9 * mines + shown) & (END_BUCKETS - 1)]
        is_new = end == 0
        end_count += is_new
        end += end_count & -is_new
        buckets[(9 * mines + shown) & (END_BUCKETS - 1)] = end
        clashes |= ends[end - 1].mines ^ mines
        paths[end - 1] += found[index].ways
        solutions[count] = Solution(choices, found[index].ways, end - 1)
        count += 1
        some, every = some | choices, every & choices
    if clashes or not count:
        return False
    component.solutions, component.solution_count, component.edges = solutions, count, NULL
    component.ends, component.end_count, component.node_count = ends, end_count, end_count
    component.paths, component.paths_counted, component.tallied = paths, True, True
    _bound_boxes(component, some, every)
    return True


cdef inline void _bound_boxes(Component* component, uint64_t some, uint64_t every) noexcept nogil:
    """A box has at least the bits that every solution has, and at most those that some have."""
    cdef CellBox* box = component.boxes
    cdef const CellBox* end = box + component.box_count
    cdef uint64_t bits, fewest, most
    cdef bint proves = False
    while box != end:
        bits = BITS[box.size]
        fewest, most = every & ((1 << bits) - 1), min(some & ((1 << bits) - 1), <uint64_t>box.size)
        proves |= (most == 0) | (fewest == box.size)
        box.feasible = (2 << most) - (1 << fewest)
        some, every, box = some >> bits, every >> bits, box + 1
    component.proves = proves


cdef bint weigh_solutions(
    const Component* component, const double* end_weights, double* chances, double* lowest
) noexcept nogil:
    cdef uint64_t choices[MOST_SOLUTIONS + 1]
    cdef double weights[MOST_SOLUTIONS + 1]
    cdef double by_bit[SHOWN_SHIFT + 4]  # the weight of the solutions that have it
    cdef const Solution* solution
    cdef const double* values
    cdef const double* sums
    cdef Py_ssize_t count = 0, index, box, size, place = 0, summed = 0
    cdef uint64_t every = ~(<uint64_t>0), counts
    cdef double total = 0, mined, chance, least = 1
    cdef bint proves = False, is_full
    for index in range(component.solution_count):
        solution = &component.solutions[index]
        choices[count], weights[count] = solution.choices, solution.ways * end_weights[solution.end]
        total += weights[count]
        counts = weights[count] > 0
        every &= solution.choices | counts - 1
        count += counts
    weights[count] = 0
    for box in range(component.box_count):
        size = component.boxes[box].size
        if place + BITS[size] > summed:
            _sum_four_bits(choices, weights, summed, by_bit + summed)
            summed += 4
        sums, values = by_bit + place, BIT_VALUES[size]
        mined = (sums[0] + sums[1] * values[1]) + (sums[2] * values[2] + sums[3] * values[3])
        chance = mined / (total * size)
        if not 1e-300 < chance < 0.999:
            is_full = (every >> place & ((1 << BITS[size]) - 1)) == <uint64_t>size
            chance = is_full if is_full or mined == 0 else uncertain(chance)
            proves |= is_full or mined == 0
        chances[box], least = chance, min(least, chance + (chance == 0))
        place += BITS[size]
    lowest[0] = least
    return proves


cdef inline void _sum_four_bits(
    const uint64_t* choices, const double* weights, int first, double* sums
) noexcept nogil:
    """The weights end with a 0. It writes four zeros after the sums."""
    cdef double totals[4]
    cdef const double* digits
    cdef Py_ssize_t index = 0, bit
    totals[:] = [0, 0, 0, 0]
    while weights[index] > 0:
        digits = DIGITS[choices[index] >> first & 15]
        for bit in range(4):
            totals[bit] += weights[index] * digits[bit]
        index += 1
    for bit in range(4):
        sums[bit], sums[4 + bit] = totals[bit], 0


cdef Component* with_diagram(
    const Component* component, Workspace* work, int most_mines
) except NULL nogil:
    if component.solutions == NULL:
        return <Component*>component
    cdef Component* copy = <Component*>take(work, sizeof(Component))
    copy[0] = component[0]
    build(copy, work, most_mines, INT32_MAX)
    return copy
