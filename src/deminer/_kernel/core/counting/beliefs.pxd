# Belief propagation on one component. Clues that share several cells tell each other the same news
# many times over, until a mere leaning looks certain. So each message counts for half, as its
# square root: this is fractional belief propagation, which is rough but does not run away.

from libc.math cimport sqrt
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from deminer._kernel.core.base.workspace cimport Workspace, spend, take
from deminer._kernel.core.counting.component cimport Component


cdef struct ClueLinks:  # the cells of one clue
    int32_t links[8]  # 8 * box + the clue's place in that box
    uint8_t count


cdef struct Beliefs:
    const Component* component
    ClueLinks* cells  # by clue
    double* messages  # by link: the factor by which that clue multiplies the odds of a mine
    double* factors  # by box: that of all its clues


cdef inline int init_beliefs(
    Beliefs* beliefs, const Component* component, Workspace* work
) except -1 nogil:
    cdef ClueLinks* cells
    cdef int box, place, _
    beliefs.component = component
    beliefs.factors = <double*>take(work, component.box_count * sizeof(double))
    beliefs.messages = <double*>take(work, 8 * component.box_count * sizeof(double))
    beliefs.cells = <ClueLinks*>take(work, component.clue_count * sizeof(ClueLinks))
    memset(beliefs.cells, 0, component.clue_count * sizeof(ClueLinks))
    for box in range(component.box_count):
        for place in range(component.boxes[box].clue_count):
            beliefs.messages[8 * box + place] = 1
            cells = &beliefs.cells[component.boxes[box].clues[place]]
            for _ in range(component.boxes[box].size):
                cells.links[cells.count] = 8 * box + place
                cells.count += 1
    return 0


cdef inline double chance_at(double odds, double margin) noexcept nogil:
    return min(max(1 - 1 / (1 + odds), margin), 1 - margin)


cdef inline int propagate(Beliefs* beliefs, Workspace* work, double odds) except -1 nogil:
    """One round: each clue renews its messages. It drops any correction of the `factors`."""
    cdef const ClueLinks* cells
    cdef int box, clue, need, cell, link
    cdef double incoming[8]
    cdef double ways[9]
    cdef double message
    for box in range(beliefs.component.box_count):
        beliefs.factors[box] = 1
        for link in range(8 * box, 8 * box + beliefs.component.boxes[box].clue_count):
            beliefs.factors[box] *= beliefs.messages[link]
    for clue in range(beliefs.component.clue_count):
        cells, need = &beliefs.cells[clue], beliefs.component.needs[clue]
        find_incoming(beliefs, clue, odds, incoming)
        for cell in range(cells.count):
            link = cells.links[cell]
            if cell == 0 or link != cells.links[cell - 1]:
                ways_without(incoming, cells.count, cell, need, ways)
                message = sqrt(min(max(ways[need - 1] / ways[need], 1e-12), 1e12))
                beliefs.factors[link >> 3] *= message / beliefs.messages[link]
                beliefs.messages[link] = message
        spend(work, 16)
    return 0


cdef inline void find_incoming(
    const Beliefs* beliefs, int clue, double odds, double* incoming
) noexcept nogil:
    """The odds of a mine on each of the clue's cells, less the whole of this clue's message."""
    cdef int cell, link
    cdef double message
    for cell in range(beliefs.cells[clue].count):
        link = beliefs.cells[clue].links[cell]
        message = beliefs.messages[link]
        incoming[cell] = odds * beliefs.factors[link >> 3] / (message * message)
        incoming[cell] = min(max(incoming[cell], 1e-20), 1e20)


cdef inline void ways_without(
    const double* incoming, int count, int skipped, int need, double* ways
) noexcept nogil:
    """The weight with which all the cells but one hold each number of mines up to `need`."""
    cdef int cell, mines
    memset(ways, 0, (need + 1) * sizeof(double))
    ways[0] = 1
    for cell in range(count):
        for mines in range(need if cell != skipped else 0, 0, -1):
            ways[mines] += incoming[cell] * ways[mines - 1]


cdef inline int meet_clues(Beliefs* beliefs, Workspace* work, double odds) except -1 nogil:
    """One round of proportional fitting: scale each clue's cells towards its need."""
    cdef const ClueLinks* cells
    cdef int clue, cell
    cdef double shortfall, variance, chance, step
    for clue in range(beliefs.component.clue_count):
        cells, shortfall, variance = &beliefs.cells[clue], beliefs.component.needs[clue], 0
        for cell in range(cells.count):
            chance = chance_at(odds * beliefs.factors[cells.links[cell] >> 3], 0)
            shortfall -= chance
            variance += chance * (1 - chance)
        step = step_towards(shortfall, variance)
        for cell in range(cells.count):
            if cell == 0 or cells.links[cell] != cells.links[cell - 1]:
                beliefs.factors[cells.links[cell] >> 3] *= step
        spend(work, 4)
    return 0


cdef inline double step_towards(double shortfall, double variance) noexcept nogil:
    """Newton's factor on the odds, to make up a shortfall of mines."""
    return min(max(1 + shortfall / max(variance, 1e-9), 0.7), 1.4)
