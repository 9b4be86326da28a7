"""Estimates for a position that cannot be counted within the budget.

Each mine is given the same odds, which are tuned until the expected total is right. That frees
the components from each other. Those that have a diagram are then exact, and the others are
solved by belief propagation.
"""

from libc.math cimport exp2, floor, log2
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from deminer._kernel.core.base.number cimport add, ratio, scaled, uncertain, wide_make, wide_times
from deminer._kernel.core.base.workspace cimport spend, take
from deminer._kernel.core.counting.component cimport Component
from deminer._kernel.core.counting.count cimport Series
from deminer._kernel.core.counting.independent cimport count_at_odds, count_by_mines
from deminer._kernel.core.counting.listing cimport with_diagram


cdef enum:
    MOST_ROUNDS = 60
    FEWEST_ROUNDS = 8
    CLUE_VISITS = 2_000_000  # in all the rounds, unless that makes them too few
    FINAL_ROUNDS = 12  # with the beliefs frozen, to meet the total


cdef struct ClueLinks:  # the cells of one clue
    int32_t links[8]  # 8 * box + the clue's place in that box
    uint8_t count


cdef struct BeliefState:  # of belief propagation on one component
    ClueLinks* cells  # by clue
    double* messages  # by link: the factor by which that clue multiplies the odds of a mine


cdef int estimate(ModelCount* counts, Workspace* work) except -1 nogil:
    cdef int count = counts.part_count, clues = 1, cells = counts.interior, index, turn
    cdef Series* series = <Series*>take(work, count * sizeof(Series))
    cdef BeliefState* beliefs = <BeliefState*>take(work, count * sizeof(BeliefState))
    cdef Part* part
    cdef Wide layouts
    for index in range(count):
        part = &counts.parts[index]
        part.component, part.lowest = with_diagram(part.component, work, counts.mines), 0
        cells += part.component.cell_count
        if part.component.edges == NULL or not count_by_mines(part.component, work, &series[index]):
            part.component.edges = NULL
            _init_beliefs(part, work, &beliefs[index])
            clues += part.component.clue_count
    if not _total_may_fit(counts, series):
        return False

    cdef int rounds = _rounds_for(clues)
    cdef double odds = (counts.mines + 0.5) / (cells - counts.mines + 0.5), expected, variance
    for turn in range(rounds + FINAL_ROUNDS):
        counts.interior_chance = uncertain(odds / (1 + odds))
        expected = _expected(counts, work, series, beliefs, odds, turn < rounds)
        variance = 100 * (_expected(counts, work, series, beliefs, 1.01 * odds, False) - expected)
        odds *= min(max(1 + (counts.mines - expected) / max(variance, 1e-9), 0.7), 1.4)

    _expected(counts, work, series, beliefs, odds, False)
    counts.interior_chance = uncertain(odds / (1 + odds))
    cdef double bits = counts.interior * _entropy(counts.interior_chance)
    for index in range(count):
        part = &counts.parts[index]
        if part.component.edges == NULL:
            bits += _bethe_entropy(part, &beliefs[index], odds)
        else:
            count_at_odds(part, work, odds, &layouts)
            bits += _series_entropy(&series[index], odds)
    counts.layouts = _power_of_two(max(bits, 0.0))
    return True


cdef bint _total_may_fit(const ModelCount* counts, const Series* series) noexcept nogil:
    cdef const Component* component
    cdef int fewest = 0, most = counts.interior, index, clue, needs
    for index in range(counts.part_count):
        component = counts.parts[index].component
        if component.edges == NULL:
            needs = 0
            for clue in range(component.clue_count):
                needs += component.needs[clue]
            fewest += (needs + 7) // 8  # A mine meets at most eight needs.
            most += min(needs, component.cell_count)
        else:
            fewest += series[index].fewest
            most += series[index].fewest + series[index].size - 1
    return fewest <= counts.mines <= most


cdef int estimate_alone(Part* part, Workspace* work, double odds, Wide* layouts) except -1 nogil:
    cdef BeliefState beliefs
    _propagate(part, work, &beliefs, 1)  # At even odds, every layout counts once.
    layouts[0] = _power_of_two(_bethe_entropy(part, &beliefs, 1))
    return _propagate(part, work, &beliefs, odds)


cdef inline int _rounds_for(int clues) noexcept nogil:
    return min(max(CLUE_VISITS // clues, <int>FEWEST_ROUNDS), <int>MOST_ROUNDS)


cdef int _propagate(Part* part, Workspace* work, BeliefState* beliefs, double odds) except -1 nogil:
    cdef const Component* component = part.component
    cdef double box_odds
    cdef int clue, box, _
    _init_beliefs(part, work, beliefs)
    for _ in range(_rounds_for(2 * component.clue_count)):
        for clue in range(component.clue_count):
            _update_messages(component, beliefs, clue, odds)
            spend(work, 16)
    for box in range(component.box_count):
        box_odds = _box_odds(component, beliefs, box, odds)
        part.chances[box] = uncertain(box_odds / (1 + box_odds))
    return 0


cdef double _expected(
    ModelCount* counts, Workspace* work, Series* series, BeliefState* beliefs, double odds,
    bint update,
) except -1 nogil:
    cdef double mines = counts.interior * odds / (1 + odds), box_odds
    cdef const Component* component
    cdef int index, box, clue
    for index in range(counts.part_count):
        component = counts.parts[index].component
        spend(work, component.box_count)
        if component.edges != NULL:
            mines += _mean_mines(&series[index], odds)
            continue
        if update:
            for clue in range(component.clue_count):
                _update_messages(component, &beliefs[index], clue, odds)
                spend(work, 16)
        for box in range(component.box_count):
            box_odds = _box_odds(component, &beliefs[index], box, odds)
            counts.parts[index].chances[box] = uncertain(box_odds / (1 + box_odds))
            mines += component.boxes[box].size * counts.parts[index].chances[box]
    return mines


cdef double _mean_mines(Series* series, double odds) noexcept nogil:
    """A part's expected mines. It leaves the powers of the odds in `series.outside`."""
    cdef Wide* powers = <Wide*>series.outside
    cdef Wide total = wide_make(0, 0), mines = total, weight
    cdef int index
    for index in range(series.size):
        powers[index] = scaled(powers[index - 1], odds) if index else wide_make(1, 0)
        weight = wide_times((<Wide*>series.inside)[index], powers[index])
        add(&total, weight)
        add(&mines, scaled(weight, series.fewest + index))
    return ratio(mines, total)


cdef int _init_beliefs(Part* part, Workspace* work, BeliefState* beliefs) except -1 nogil:
    cdef const Component* component = part.component
    cdef ClueLinks* cells
    cdef int box, place, _
    part.chances = <double*>take(work, component.box_count * sizeof(double))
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


cdef inline double _box_odds(
    const Component* component, const BeliefState* beliefs, int box, double odds
) noexcept nogil:
    cdef int place
    for place in range(component.boxes[box].clue_count):
        odds *= beliefs.messages[8 * box + place]
    return odds


cdef void _incoming(
    const Component* component, const BeliefState* beliefs, int clue, double odds, double* incoming
) noexcept nogil:
    """The odds of a mine on each of the clue's cells, by all but this clue."""
    cdef int cell, link
    for cell in range(beliefs.cells[clue].count):
        link = beliefs.cells[clue].links[cell]
        incoming[cell] = _box_odds(component, beliefs, link >> 3, odds) / beliefs.messages[link]
        incoming[cell] = min(max(incoming[cell], 1e-20), 1e20)


cdef inline void _ways_without(
    const double* incoming, int count, int skipped, int need, double* ways
) noexcept nogil:
    """The weight with which all the cells but one hold each number of mines up to `need`."""
    cdef int cell, mines
    memset(ways, 0, (need + 1) * sizeof(double))
    ways[0] = 1
    for cell in range(count):
        for mines in range(need if cell != skipped else 0, 0, -1):
            ways[mines] += incoming[cell] * ways[mines - 1]


cdef void _update_messages(
    const Component* component, BeliefState* beliefs, int clue, double odds
) noexcept nogil:
    cdef const ClueLinks* cells = &beliefs.cells[clue]
    cdef int need = component.needs[clue], cell, link
    cdef double incoming[8]
    cdef double ways[9]
    cdef double old, new
    _incoming(component, beliefs, clue, odds, incoming)
    for cell in range(cells.count):
        link = cells.links[cell]
        if cell == 0 or link != cells.links[cell - 1]:
            _ways_without(incoming, cells.count, cell, need, ways)
            # Half a step, taken on the chances, keeps the beliefs from swinging.
            old = beliefs.messages[link] / (1 + beliefs.messages[link])
            new = (old + ways[need - 1] / (ways[need - 1] + ways[need])) / 2
            new = min(max(new, 1e-6), 1 - 1e-6)
            beliefs.messages[link] = new / (1 - new)


# Logarithms appear only below, in the estimate of the layouts, which decides no move.

cdef double _bethe_entropy(
    const Part* part, const BeliefState* beliefs, double odds
) noexcept nogil:
    cdef const Component* component = part.component
    cdef const ClueLinks* cells
    cdef double incoming[8]
    cdef double ways[9]
    cdef double bits = 0
    cdef int box, clue, cell
    for clue in range(component.clue_count):
        cells = &beliefs.cells[clue]
        _incoming(component, beliefs, clue, odds, incoming)
        _ways_without(incoming, cells.count, -1, component.needs[clue], ways)
        bits += log2(ways[component.needs[clue]])
        for cell in range(cells.count):
            bits -= part.chances[cells.links[cell] >> 3] * log2(incoming[cell])
    for box in range(component.box_count):
        cell = component.boxes[box].size * (component.boxes[box].clue_count - 1)
        bits -= cell * _entropy(part.chances[box])
    return max(bits, 0.0)


cdef double _series_entropy(Series* series, double odds) noexcept nogil:
    cdef double extra_mines = _mean_mines(series, odds) - series.fewest
    cdef Wide total = wide_make(0, 0)
    cdef int index
    for index in range(series.size):
        add(&total, wide_times((<Wide*>series.inside)[index], (<Wide*>series.outside)[index]))
    return log2(total.mantissa) + 256.0 * total.exponent - extra_mines * log2(odds)


cdef inline Wide _power_of_two(double bits) noexcept nogil:
    return wide_make(exp2(bits - 256 * floor(bits / 256)), <int>(bits / 256))


cdef inline double _entropy(double chance) noexcept nogil:
    return -chance * log2(chance) - (1 - chance) * log2(1 - chance)
