# What a partial solution of a component leaves its clues in need of, packed so that a box is
# counted against all of its clues at once.

from libc.stdint cimport int8_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.base.workspace cimport Workspace, take
from deminer._kernel.core.counting.component cimport CellBox, Component


# Each unfinished clue has a slot of four bits for its need: three for the value
# and a guard bit, so that one subtraction serves all slots and a cleared guard shows a borrow.
# `low` has 16 slots. `high` has 8, then 4 bits for the watched mines, and 27 and a guard for all
# mines. The guards of a key that fits are set.
cdef struct Key:
    uint64_t low, high


cdef extern from *:
    const uint64_t LOW_GUARDS "0x8888888888888888u"
    const uint64_t HIGH_GUARDS "0x8000000088888888u"


cdef enum:
    SLOTS = 24
    LOW_SLOTS = 16


cdef struct Layer:  # what one box does to a key
    Key entering  # the needs of clues that start here
    Key each_mine  # is subtracted for each mine
    Key room  # the cells that each clue has left after this box


cdef inline int plan_layers(
    const Component* component, Workspace* work, int slot_count, const Layer** planned
) except -1 nogil:
    """Take a Layer for each box. False if the clues that are unfinished run out of slots."""
    cdef Layer* layers = <Layer*>take(work, component.box_count * sizeof(Layer))
    planned[0] = layers
    if component.clue_count > LOW_SLOTS:
        return _plan_shared_slots(component, work, slot_count, layers)
    _plan_own_slots(component, layers)
    return True


cdef inline uint64_t finishing_slots(const Layer* layer) noexcept nogil:
    """A 1 in the low slots of the clues that end here. The box must hold just what they need."""
    return layer.each_mine.low & ~(layer.room.low + 7 * (LOW_GUARDS >> 3) >> 3)


cdef inline void _plan_own_slots(const Component* component, Layer* layers) noexcept nogil:
    """With few clues, each keeps the slot of its index throughout."""
    cdef uint64_t room = 0, ones
    cdef const CellBox* box
    cdef Py_ssize_t index
    for index in range(component.box_count - 1, -1, -1):
        box = &component.boxes[index]
        ones = box.clue_slots
        # A room of 8 would reach the guard, and is as good as 7.
        layers[index] = Layer(Key(0, 0), Key(ones, 0), Key(room - ((room & LOW_GUARDS) >> 3), 0))
        room += ones * box.size
    if component.box_count:
        layers[0].entering.low = component.need_slots


cdef inline int _plan_shared_slots(
    const Component* component, Workspace* work, int slot_count, Layer* layers
) except -1 nogil:
    """Give each clue a slot from its first box to its last. False if the slots run out."""
    cdef uint8_t* cells_left = <uint8_t*>take(work, 2 * component.clue_count)
    cdef int8_t* slots = <int8_t*>cells_left + component.clue_count
    cdef uint32_t free_slots = (1 << slot_count) - 1, freed
    cdef uint64_t room[2]
    cdef uint64_t entering[2]
    cdef uint64_t ones[2]
    cdef uint64_t unit
    cdef const CellBox* box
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
