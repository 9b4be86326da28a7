"""Builds a component's diagram, box by box, merging partial solutions that agree."""

from libc.stdint cimport int32_t, int8_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.base.number cimport Wide
from deminer._kernel.core.base.workspace cimport StackMark, reserve, spend, take
from deminer._kernel.core.counting.component cimport CellBox, Edge, End


# A node's key. Each unfinished clue has a slot of four bits for its need: three for the value
# and a guard bit, so that one subtraction serves all slots and a cleared guard shows a borrow.
# `low` has 16 slots. `high` has 8, then 4 bits for the watched mines, and 27 and a guard for all
# mines. The guards of a node are set.
cdef struct Key:
    uint64_t low, high


cdef extern from *:
    const uint64_t LOW_GUARDS "0x8888888888888888u"
    const uint64_t HIGH_GUARDS "0x8000000088888888u"
    const uint64_t HASH_LOW "0x9e3779b97f4a7c15u"
    const uint64_t HASH_HIGH "0xc2b2ae3d27d4eb4fu"


cdef enum:
    SLOTS = 24
    LOW_SLOTS = 16
    SHOWN_SHIFT = 32
    MINES_SHIFT = 36
    HARD_LIMIT = 1 << 27  # on edges, whatever the budget: node numbers must fit 32 bits


cdef struct Layer:  # what one box does to a key
    Key entering  # the needs of clues that start here
    Key each_mine  # is subtracted for each mine
    Key room  # the cells that each clue has left after this box


cdef struct DiagramSize:  # so far
    int first_node  # of the layer that is being extended
    int node_count, edge_count


cdef struct Tallies:  # the nodes that an untallied one splits into
    int fewest, most  # mines
    int32_t* numbers  # by mines, from the fewest up; -1 where no path has that many


cdef int build(
    Component* component, Workspace* work, int most_mines, int64_t most_edges
) except -1 nogil:
    cdef StackMark top = work.top
    cdef Layer* layers = <Layer*>take(work, component.box_count * sizeof(Layer))
    cdef DiagramSize built = DiagramSize(0, 1, 0)
    cdef int index, children, outcome = BUILT
    cdef int64_t most_new
    cdef const CellBox* box
    cdef bint mines_may_run_out = most_mines != UNTALLIED and most_mines < component.cell_count
    component.edges = NULL
    if component.clue_count <= LOW_SLOTS:
        _plan_own_slots(component, layers)
    elif not _plan_shared_slots(component, work, layers):
        work.top = top
        return TOO_LARGE
    (<Key*>reserve(&work.keys, sizeof(Key)))[0] = Key(LOW_GUARDS, HIGH_GUARDS)
    for index in range(component.box_count):
        box = &component.boxes[index]
        most_new = <int64_t>(built.node_count - built.first_node) * (box.size + 1)
        if built.edge_count + most_new // 2 > min(most_edges, <int64_t>HARD_LIMIT):
            outcome = TOO_LARGE
            break
        reserve(&work.keys, (built.node_count + most_new) * sizeof(Key))
        reserve(&work.edges, (built.edge_count + most_new) * sizeof(Edge))
        if layers[index].each_mine.high or mines_may_run_out:
            children = _branch(work, &built, &layers[index], box, most_mines, True)
        else:  # Nothing in the high word can go wrong.
            children = _branch(work, &built, &layers[index], box, most_mines, False)
        _merge(work, &built, children, index, box.size)
        spend(work, children + 1)
        if not children:
            outcome = UNSOLVABLE
            break
    work.table_serial += built.node_count
    work.top = top
    if outcome == BUILT:
        _keep_paths(component, work, &built)
    return outcome


cdef int tally_mines(Component* component, Workspace* work, int64_t most_edges) except -1 nogil:
    cdef const Edge* plain = component.edges
    cdef Tallies* tallies = <Tallies*>take(work, component.node_count * sizeof(Tallies))
    cdef int root = component.node_count - 1, node, index, mines
    cdef int64_t size = 0, edge_count = 0
    cdef Tallies* parent
    cdef Tallies* child
    for node in range(root):
        tallies[node] = Tallies(component.cell_count, 0, NULL)
    tallies[root] = Tallies(0, 0, NULL)
    for index in range(component.edge_count):
        parent, child = &tallies[plain[index].parent], &tallies[plain[index].child]
        child.fewest = min(child.fewest, parent.fewest + plain[index].mines)
        child.most = max(child.most, parent.most + plain[index].mines)
        edge_count += parent.most - parent.fewest + 1
    for node in range(root + 1):
        size += tallies[node].most - tallies[node].fewest + 1
    component.edges = NULL
    if max(edge_count, size) > min(most_edges, <int64_t>HARD_LIMIT):
        return TOO_LARGE

    cdef int32_t* numbers = <int32_t*>take(work, size * sizeof(int32_t))
    memset(numbers, -1, size * sizeof(int32_t))
    for node in range(root + 1):
        tallies[node].numbers = numbers
        numbers += tallies[node].most - tallies[node].fewest + 1
    tallies[root].numbers[0] = 0
    cdef Edge* edges = <Edge*>reserve(&work.edges, edge_count * sizeof(Edge))
    cdef Key* keys = <Key*>reserve(&work.keys, size * sizeof(Key))
    cdef DiagramSize built = DiagramSize(0, 1, 0)
    cdef Edge edge
    for index in range(component.edge_count):
        edge = plain[index]
        parent, child = &tallies[edge.parent], &tallies[edge.child]
        if index == 0 or edge.box != plain[index - 1].box:
            built.first_node = built.node_count
        for mines in range(parent.fewest, parent.most + 1):
            edge.parent = parent.numbers[mines - parent.fewest]
            if edge.parent < 0:
                continue
            numbers = &child.numbers[mines + edge.mines - child.fewest]
            if numbers[0] < 0:
                numbers[0] = built.node_count
                built.node_count += 1
                if edge.box == component.box_count - 1:
                    keys[numbers[0]].high = <uint64_t>(mines + edge.mines) << MINES_SHIFT
            edge.child = numbers[0]
            edges[built.edge_count] = edge
            built.edge_count += 1
        spend(work, parent.most - parent.fewest + 1)
    _keep_paths(component, work, &built)
    return BUILT


cdef inline void _plan_own_slots(const Component* component, Layer* layers) noexcept nogil:
    """With few clues, each keeps the slot of its index throughout."""
    cdef uint64_t room = 0, needs = 0, ones
    cdef const CellBox* box
    cdef Py_ssize_t index, place
    for index in range(component.box_count - 1, -1, -1):
        box = &component.boxes[index]
        ones = 0
        for place in range(box.clue_count):
            ones += <uint64_t>1 << 4 * box.clues[place]
        # A room of 8 would reach the guard, and is as good as 7.
        layers[index] = Layer(Key(0, 0), Key(ones, 0), Key(room - ((room & LOW_GUARDS) >> 3), 0))
        room += ones * box.size
    for index in range(component.clue_count):
        needs += <uint64_t>component.needs[index] << 4 * index
    if component.box_count:
        layers[0].entering.low = needs


cdef int _plan_shared_slots(Component* component, Workspace* work, Layer* layers) except -1 nogil:
    """Give each clue a slot from its first box to its last. False if the slots run out."""
    cdef uint8_t* cells_left = <uint8_t*>take(work, 2 * component.clue_count)
    cdef int8_t* slots = <int8_t*>cells_left + component.clue_count
    cdef uint32_t free_slots = (1 << SLOTS) - 1, freed
    cdef uint64_t room[2]
    cdef uint64_t entering[2]
    cdef uint64_t ones[2]
    cdef uint64_t unit
    cdef CellBox* box
    cdef int index, place, clue, word
    memset(cells_left, 0, component.clue_count)
    memset(slots, -1, component.clue_count)
    for index in range(component.box_count):
        box = &component.boxes[index]
        for place in range(box.clue_count):
            cells_left[box.clues[place]] += box.size

    room[0] = room[1] = 0
    for index in range(component.box_count):
        box = &component.boxes[index]
        entering[0] = entering[1] = ones[0] = ones[1] = freed = 0
        for place in range(box.clue_count):
            clue = box.clues[place]
            if slots[clue] < 0:
                if not free_slots:
                    return False
                slots[clue] = lowest_bit(free_slots)
                free_slots &= free_slots - 1
                unit = <uint64_t>1 << 4 * (slots[clue] & 15)
                entering[slots[clue] >> 4] += unit * component.needs[clue]
                room[slots[clue] >> 4] += unit * cells_left[clue]
            ones[slots[clue] >> 4] += <uint64_t>1 << 4 * (slots[clue] & 15)
            cells_left[clue] -= box.size
            freed |= <uint32_t>(cells_left[clue] == 0) << slots[clue]
        free_slots |= freed
        for word in range(2):
            room[word] -= ones[word] * box.size
        layers[index] = Layer(
            Key(entering[0], entering[1]), Key(ones[0], ones[1]), Key(room[0], room[1])
        )
    return True


cdef inline int _branch(
    Workspace* work, const DiagramSize* built, const Layer* layer, const CellBox* box,
    int most_mines, bint check_high,
) noexcept nogil:
    """Try each number of mines in the box after each node, and return how many of these fit.

    They are written after the keys and the edges. One that does not fit is written over, which is
    quicker than a branch that cannot be predicted.
    """
    cdef const Key* parents = <Key*>work.keys.data
    cdef Key* keys = <Key*>work.keys.data + built.node_count
    cdef Edge* edges = <Edge*>work.edges.data + built.edge_count
    cdef Key step = layer.each_mine, limit
    step.high -= <uint64_t>(most_mines != UNTALLIED) << MINES_SHIFT
    step.high -= <uint64_t>box.watched << SHOWN_SHIFT
    # A key that is taken from this leaves the guards set only if it asks for no more than the room.
    limit.low = layer.room.low + 2 * LOW_GUARDS
    limit.high = layer.room.high + 2 * HIGH_GUARDS + (<uint64_t>15 << SHOWN_SHIFT)
    limit.high += <uint64_t>max(most_mines, 0) << MINES_SHIFT

    cdef Py_ssize_t size = box.size, count = 0, parent, mines
    cdef uint64_t low, high, broken
    for parent in range(built.first_node, built.node_count):
        low = parents[parent].low + layer.entering.low
        high = parents[parent].high + layer.entering.high
        for mines in range(size + 1):
            keys[count].low, keys[count].high = low, high
            edges[count].parent, edges[count].mines = parent, mines
            broken = ~(low & (limit.low - low)) & LOW_GUARDS
            if check_high:
                broken |= ~(high & (limit.high - high)) & HIGH_GUARDS
            count += not broken
            low -= step.low
            high -= step.high
    return count


cdef inline int _merge(
    Workspace* work, DiagramSize* built, int count, int box, int size
) except -1 nogil:
    """Make a layer of what `_branch` wrote, with one node for each distinct key."""
    cdef Key* keys = <Key*>work.keys.data
    cdef Edge* edges = <Edge*>work.edges.data + built.edge_count
    cdef int64_t first = built.node_count, node_count = first, serial = work.table_serial
    cdef int64_t index, child
    cdef uint64_t low, high, slot
    cdef int bits = 8
    while 1 << bits < count + count // 2:
        bits += 1
    cdef int64_t* table = _table(work, bits)

    for index in range(count):
        low, high = keys[first + index].low, keys[first + index].high
        slot = (low * HASH_LOW + (high ^ high >> 29) * HASH_HIGH) >> 64 - bits
        while True:
            child = table[slot] - serial
            if child < first:
                child = node_count
                node_count += 1
                keys[child].low, keys[child].high = low, high
                table[slot] = serial + child
                break
            if (keys[child].low == low) & (keys[child].high == high):
                break
            slot = (slot + 1) & ((1 << bits) - 1)
        edges[index].child, edges[index].box = child, box
        edges[index].clear = size - edges[index].mines
        edges[index].ways = _choose(size, edges[index].mines)
    built[0] = DiagramSize(first, node_count, built.edge_count + count)
    return 0


cdef inline int64_t* _table(Workspace* work, int bits) except NULL nogil:
    cdef size_t old_size = work.table.size
    reserve(&work.table, sizeof(int64_t) << bits)
    if work.table.size != old_size:
        memset(work.table.data, 0, work.table.size)
    return <int64_t*>work.table.data


cdef inline uint8_t _choose(int size, int mines) noexcept nogil:
    cdef const char* pascal = (
        b"\1\0\0\0\0\0\0\0\0" b"\1\1\0\0\0\0\0\0\0" b"\1\2\1\0\0\0\0\0\0"
        b"\1\3\3\1\0\0\0\0\0" b"\1\4\6\4\1\0\0\0\0" b"\1\5\x0a\x0a\5\1\0\0\0"
        b"\1\6\x0f\x14\x0f\6\1\0\0" b"\1\7\x15\x23\x23\x15\7\1\0"
        b"\1\x08\x1c\x38\x46\x38\x1c\x08\1"
    )
    return pascal[9 * size + mines]


cdef int _keep_paths(
    Component* component, Workspace* work, const DiagramSize* built
) except -1 nogil:
    """Drop the dead ends, and number the nodes that remain from the ends back to the root."""
    cdef Key* keys = <Key*>work.keys.data
    cdef Edge* edges = <Edge*>reserve(&work.edges, 0)  # not NULL, even if there are none
    cdef int end_count = built.node_count - built.first_node, node_count = end_count
    cdef Edge* kept = edges + built.edge_count
    cdef CellBox* boxes = component.boxes
    cdef Py_ssize_t index
    cdef int parent, child, is_new
    cdef uint64_t tallies
    component.ends = <End*>take(work, end_count * sizeof(End))
    for index in range(end_count):
        tallies = keys[built.first_node + index].high & ~HIGH_GUARDS
        component.ends[index] = End(tallies >> MINES_SHIFT, tallies >> SHOWN_SHIFT & 15)

    cdef int32_t* numbers = <int32_t*>keys  # The keys are no longer needed.
    memset(numbers, -1, built.first_node * sizeof(int32_t))
    for index in range(end_count):
        numbers[built.first_node + index] = index
    for index in range(component.box_count):
        boxes[index].feasible = 0
    for index in range(built.edge_count - 1, -1, -1):
        child = numbers[edges[index].child]
        if child >= 0:
            parent = numbers[edges[index].parent]
            is_new = parent < 0
            parent += (node_count + 1) & -is_new
            node_count += is_new
            numbers[edges[index].parent] = parent
            boxes[edges[index].box].feasible |= 1 << edges[index].mines
            kept -= 1
            kept[0] = edges[index]
            kept.parent, kept.child = parent, child

    component.end_count = end_count
    component.node_count = node_count
    component.edge_count = edges + built.edge_count - kept
    component.edges = <Edge*>take(work, component.edge_count * sizeof(Edge))
    memcpy(component.edges, kept, component.edge_count * sizeof(Edge))
    component.paths = take(work, node_count * (sizeof(Wide) if work.wide else sizeof(double)))
    component.paths_counted = False
    return 0
