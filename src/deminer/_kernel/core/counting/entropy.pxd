# Estimates log2 of a component's layouts from its beliefs: Bethe's formula, and the shortest loops
# of Chertkov and Chernyak's series. It decides no move, so it may use logarithms.

from libc.math cimport log2, sqrt

from deminer._kernel.core.counting.beliefs cimport (
    Beliefs, ClueLinks, chance_at, find_incoming, ways_without
)
from deminer._kernel.core.counting.component cimport CellBox, Component


cdef inline double bethe_entropy(const Beliefs* beliefs, double odds) noexcept nogil:
    cdef const Component* component = beliefs.component
    cdef const ClueLinks* cells
    cdef double incoming[8]
    cdef double ways[9]
    cdef double bits = 0, chance
    cdef int box, clue, cell, need
    for clue in range(component.clue_count):
        cells, need = &beliefs.cells[clue], component.needs[clue]
        find_incoming(beliefs, clue, odds, incoming)
        ways_without(incoming, cells.count, -1, need, ways)
        bits += log2(ways[need])
        for cell in range(cells.count):
            chance = chance_at(odds * beliefs.factors[cells.links[cell] >> 3], 0)
            bits -= chance * log2(incoming[cell])
        bits += _loop_entropy(beliefs, clue, odds)
    for box in range(component.box_count):
        cell = component.boxes[box].size * (component.boxes[box].clue_count - 1)
        bits -= cell * entropy(chance_at(odds * beliefs.factors[box], 1e-12))
    return max(bits, 0.0)


cdef inline double _loop_entropy(const Beliefs* beliefs, int clue, double odds) noexcept nogil:
    """What Bethe's estimate misses where this clue shares two cells with a later one."""
    cdef const ClueLinks* cells = &beliefs.cells[clue]
    cdef CellBox* boxes = beliefs.component.boxes
    cdef double bits = 0, loop
    cdef int cell, earlier, first, second, other, same
    for cell in range(cells.count):
        for earlier in range(cell):
            first, second = cells.links[earlier] >> 3, cells.links[cell] >> 3
            for other in boxes[first].clues[:boxes[first].clue_count]:
                for same in boxes[second].clues[:boxes[second].clue_count]:
                    if other == same > clue:
                        loop = _rivalry(beliefs, clue, first, second, odds)
                        bits += log2(1 + loop * _rivalry(beliefs, other, first, second, odds))
    return bits


cdef inline double _rivalry(
    const Beliefs* beliefs, int clue, int first, int second, double odds
) noexcept nogil:
    """The size of the correlation that the clue gives cells of two boxes, were they Gaussian."""
    cdef double total = 0, a = _variance(beliefs, first, odds), b = _variance(beliefs, second, odds)
    cdef int cell
    for cell in range(beliefs.cells[clue].count):
        total += _variance(beliefs, beliefs.cells[clue].links[cell] >> 3, odds)
    return sqrt(a * b / ((total - a) * (total - b)))


cdef inline double _variance(const Beliefs* beliefs, int box, double odds) noexcept nogil:
    cdef double chance = chance_at(odds * beliefs.factors[box], 1e-6)
    return chance * (1 - chance)


cdef inline double entropy(double chance) noexcept nogil:
    return -chance * log2(chance) - (1 - chance) * log2(1 - chance)
