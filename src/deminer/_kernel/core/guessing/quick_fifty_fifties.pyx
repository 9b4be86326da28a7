"""Finds unavoidable 50/50s by their shape."""

from libc.stdint cimport int32_t

from deminer._kernel.core.base.adjacency cimport flagged_ring, ring_size
from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.counting.component cimport CellBox
from deminer._kernel.core.counting.count cimport Part
from deminer._kernel.core.guessing.guess cimport is_half
from deminer._kernel.core.logic.knowledge cimport BORDER, MINE


cdef enum:
    LONGEST_CHAIN = 64
    AT_MOST_ONE_MINE = 0b11  # as a box's `feasible`


cdef struct Chain:  # cells in two halves, of which exactly one is all mines
    int32_t cells[LONGEST_CHAIN]
    int32_t signs[LONGEST_CHAIN]  # 1 on the one half, and -1 on the other
    int length


cdef int find_fifty_fifty(const Knowledge* known, const ModelCount* counts) noexcept nogil:
    cdef const Part* part
    cdef const CellBox* box
    cdef int index, place, cell = 0
    for index in range(counts.part_count):
        part = &counts.parts[index]
        for place in range(part.component.box_count):
            box = &part.component.boxes[place]
            if box.size > 1 and box.feasible <= AT_MOST_ONE_MINE:
                cell = _hidden_pair_in(known, box)
            elif box.size == 1 and is_half(part.chances[place]):
                cell = _start_of_chain(known, box.centre + known.offsets[lowest_bit(box.ring)])
            if cell:
                return cell
    return 0


cdef int _hidden_pair_in(const Knowledge* known, const CellBox* box) noexcept nogil:
    """A cell that no number can tell from another in this box, which holds at most one mine.

    Either both are safe or they are a 50/50, so opening one risks nothing that could be saved.
    """
    cdef Chain pair
    cdef unsigned firsts = box.ring, seconds
    pair.length, pair.signs[0], pair.signs[1] = 2, 1, -1
    while firsts:
        pair.cells[0] = box.centre + known.offsets[lowest_bit(firsts)]
        firsts &= firsts - 1
        seconds = firsts
        while seconds:
            pair.cells[1] = box.centre + known.offsets[lowest_bit(seconds)]
            seconds &= seconds - 1
            if _is_hidden_from_all(known, &pair):
                return pair.cells[0]
    return 0


cdef int _start_of_chain(const Knowledge* known, int start) noexcept nogil:
    """`start`, if clues that leave one mine to two cells link it into an unavoidable 50/50."""
    cdef Chain chain
    cdef int index = 0, balance = 1, clue, other
    cdef unsigned clues, ring
    chain.length, chain.cells[0], chain.signs[0] = 1, start, 1
    while index < chain.length:
        clues = flagged_ring(known.live + chain.cells[index], known.stride)
        while clues:
            clue = chain.cells[index] + known.offsets[lowest_bit(clues)]
            ring = known.around[clue] & ~(128 >> lowest_bit(clues))
            clues &= clues - 1
            if ring_size(ring) != 1:
                continue
            other = clue + known.offsets[lowest_bit(ring)]
            if other < start or chain.length == LONGEST_CHAIN:
                return 0  # Each chain is tried once, from its first cell.
            if not _sign_of(&chain, other):
                chain.cells[chain.length], chain.signs[chain.length] = other, -chain.signs[index]
                chain.length += 1
                balance -= chain.signs[index]
        index += 1
    return start if balance == 0 and _is_hidden_from_all(known, &chain) else 0


cdef bint _is_hidden_from_all(const Knowledge* known, const Chain* chain) noexcept nogil:
    """Whether every cell outside the chain that could show a number sees its two halves alike."""
    cdef int index, direction, witness, towards, seen
    for index in range(chain.length):
        for direction in range(8):
            witness = chain.cells[index] + known.offsets[direction]
            if known.state[witness] in (MINE, BORDER) or _sign_of(chain, witness):
                continue
            seen = 0
            for towards in range(8):
                seen += _sign_of(chain, witness + known.offsets[towards])
            if seen:
                return False
    return True


cdef inline int _sign_of(const Chain* chain, int cell) noexcept nogil:
    cdef int index
    for index in range(chain.length):
        if chain.cells[index] == cell:
            return chain.signs[index]
    return 0
