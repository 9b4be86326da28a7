"""Chooses a guess by looking ahead.

A guess is worth the sum, over the numbers that it may show, of that number's chance times the
chance to win afterwards. The policy network names the candidates, the value network scores the
leaves, and the candidates that stay close are searched again, ever deeper.
"""

from libc.math cimport NAN, sqrt
from libc.stdint cimport int64_t
from libc.string cimport memset

from deminer._kernel.core.base.adjacency cimport ring_size
from deminer._kernel.core.counting.count cimport share_out
from deminer._kernel.core.guessing.canvas cimport Canvas
from deminer._kernel.core.guessing.endgame cimport solve_endgame
from deminer._kernel.core.guessing.quick_fifty_fifties cimport find_fifty_fifty
from deminer._kernel.core.guessing.guess cimport FIFTY_FIFTY, LOOKAHEAD, SEALED_REGION
from deminer._kernel.core.guessing.regions cimport guess_in_sealed_region
from deminer._kernel.core.logic.knowledge cimport SAFE, branch, show_number
from deminer._kernel.core.guessing.network cimport (
    apply_policy, correction, take_activity, win_chance
)
from deminer._kernel.core.base.number cimport rough_log2, wide_to_double
from deminer._kernel.core.guessing.outlook cimport Outlook, look_ahead
from deminer._kernel.core.base.pulse cimport beat
from deminer._kernel.core.base.rng cimport scramble
from deminer._kernel.core.guessing.features cimport (
    MOST_CELLS, focus_on, prepare, relative_safety, sketch_candidates, sketch_position
)
from deminer._kernel.core.counting.survey cimport EXACT, quick_survey
from deminer._kernel.core.base.workspace cimport Top, spend, take


cdef enum:
    LEAF_WORK = 200  # what a leaf costs, in the budget's edges of diagrams
    CELLS_FOR_AN_EDGE = 16  # and what its painting does
    CACHED_SCORES = 4096


cdef extern from *:
    const double DROPPED "-1.0"


cdef int begin(Search* search, const Knowledge* known, const Census* census) except -1 nogil:
    search.sketch = <Sketch*>take(search.work, sizeof(Sketch))
    take_activity(&search.activity, search.work, min(known.size, <int>MOST_CELLS))
    search.key, search.score_mask = 0, CACHED_SCORES - 1 if search.effort.rounds else 0
    search.scores = <Score*>take(search.work, (search.score_mask + 1) * sizeof(Score))
    memset(search.scores, 0, (search.score_mask + 1) * sizeof(Score))
    beat(&search.work.pulse, 8 * known.size)
    prepare(search.sketch, known, search.work)
    # On a board one cell wide, a sketch describes the interior too.
    cdef int unseen = census.interior if min(known.height, known.width) > 1 else 0
    search.crowded_value = 0
    if known.undecided - unseen > search.effort.crowd:
        search.crowded_value = leaf_value(search, known, census, 0)
    return 0


cdef int choose(
    Search* search, Knowledge* known, const Census* census, Guess* guess
) except -1 nogil:
    cdef const Effort* effort = &search.effort
    cdef Candidate candidates[MOST_CANDIDATES]
    cdef int count
    # Step 1. The endgame: with few layouts left, search them all.
    if play_perfectly(search, known, census, guess):
        return 0

    # Step 2. A guess that must be made some time is best made now.
    if find_unavoidable_guess(search, known, census, guess):
        return 0

    # Step 3. The shortlist: the policy network names the candidates.
    begin(search, known, census)
    count = shortlist(search, known, census, effort.width, effort.margin, candidates)

    # Step 4. Lookahead.
    if count > 1:
        _rank(search, known, census, candidates, count)
    guess[0] = Guess(candidates[0].cell, NAN, LOOKAHEAD)
    return 0


cdef int find_unavoidable_guess(
    Search* search, Knowledge* known, const Census* census, Guess* guess
) except -1 nogil:
    guess[0] = Guess(find_fifty_fifty(known, census), NAN, FIFTY_FIFTY)
    if not guess.cell:
        guess.cell = guess_in_sealed_region(known, search.work, census, &search.effort)
        guess.chooser = SEALED_REGION
    return guess.cell != 0


cdef int play_perfectly(
    Search* search, Knowledge* known, const Census* census, Guess* guess
) except -1 nogil:
    cdef const Effort* effort = &search.effort
    if not _has_at_most(census, effort.endgame_layouts):
        return False
    cdef double bonus = min(
        effort.endgame_layouts / wide_to_double(census.layouts), effort.endgame_bonus
    )
    return solve_endgame(
        known, search.work, census, True, <int64_t>(bonus * effort.endgame_work), guess
    )


cdef int _rank(
    Search* search, const Knowledge* known, const Census* census, Candidate* candidates, int count
) except -1 nogil:
    """Iterative deepening: put the best candidate first."""
    cdef const Effort* effort = &search.effort
    cdef double lateness = (
        (effort.spare_bits + effort.typical_bits) / (effort.spare_bits + rough_log2(census.layouts))
    )
    cdef double tolerance = effort.tolerance * sqrt(lateness), reach = 0
    cdef int turn
    for turn in range(effort.rounds + 1):
        _value_and_sort(search, known, census, candidates, count, reach, tolerance)
        count = _count_close(effort, candidates, count, tolerance)
        if count == 1 or search.work.work_left < 0 or search.crowded_value:
            break
        reach = effort.reach * lateness if turn == 0 else reach * effort.growth
        tolerance *= effort.narrowing
    return 0


cdef inline int _value_and_sort(
    Search* search, const Knowledge* known, const Census* census, Candidate* candidates, int count,
    double reach, double tolerance,
) except -1 nogil:
    cdef Candidate candidate
    cdef double best = 0, favourite = candidates[0].merit, handicap = 1
    cdef int index, place
    for index in range(count):
        candidate = candidates[index]
        if reach == 0:
            handicap = 1 + search.effort.trust * (favourite - candidate.merit) / 100
        candidate.value = guess_value(
            search, known, census, candidate.cell, reach, (1 - tolerance) * best * handicap
        ) / handicap
        best = max(best, candidate.value)
        place = index
        while place and candidates[place - 1].value < candidate.value:
            candidates[place] = candidates[place - 1]
            place -= 1
        candidates[place] = candidate
    return 0


cdef inline int _count_close(
    const Effort* effort, const Candidate* candidates, int count, double tolerance
) noexcept nogil:
    """How many of the sorted candidates are worth a deeper search."""
    cdef double best = max(candidates[0].value, 0.0)
    tolerance *= min(1.0, effort.least_tolerance + effort.tolerance_per_loss * (1 - best))
    while count > 1 and candidates[count - 1].value < best * (1 - tolerance):
        count -= 1
    return count


cdef int shortlist(
    Search* search, const Knowledge* known, const Census* census, int width, double margin,
    Candidate* candidates,
) noexcept nogil:
    """The `width` candidates of most merit, best first, less any that trail by over `margin`."""
    cdef Sketch* sketch = search.sketch
    cdef int count = 0, index, place, later
    cdef double score, same = search.effort.same_merit
    sketch_candidates(sketch, known, census, &search.effort)
    apply_policy(search.networks, sketch.traits, sketch.count, sketch.figures, &search.activity)
    for index in range(sketch.count):
        score = relative_safety(sketch, index) + correction(&search.activity, index)
        place = count
        while place and candidates[place - 1].merit < score - same:
            place -= 1
        # Cells that score the same look the same, and nearly always are the same.
        if place == width or place and candidates[place - 1].merit < score + same:
            continue
        count = min(count + 1, width)
        for later in range(count - 1, place, -1):
            candidates[later] = candidates[later - 1]
        candidates[place] = Candidate(sketch.cells[index], score, 0)
    while count > 1 and candidates[count - 1].merit < candidates[0].merit - margin:
        count -= 1
    return count


cdef double guess_value(
    Search* search, const Knowledge* known, const Census* census, int cell, double reach,
    double floor,
) except -9 nogil:
    """The chance to win by opening a cell. A position is searched on while `reach` times its
    chance is at least 1. DROPPED if the cell is dead, too costly, or cannot pass `floor`; with a
    negative floor, only if it is too costly.
    """
    cdef Top top = search.work.top
    cdef Outlook outlook
    cdef double value = DROPPED
    if look_ahead(known, search.work, census, cell, search.effort.outlook_edges, &outlook):
        value = outlook_value(search, known, census, &outlook, cell, reach, floor)
    search.work.top = top
    return value


cdef double outlook_value(
    Search* search, const Knowledge* known, const Census* census, Outlook* outlook, int cell,
    double reach, double floor,
) except -9 nogil:
    if not search.crowded_value:
        return _sum_over_numbers(search, known, outlook, cell, reach, floor)
    # The guess is taken to change the whole board's value by the factor that it does nearby.
    focus_on(search.sketch, known, cell)
    spend(search.work, LEAF_WORK)
    cdef double rest = search.crowded_value / leaf_value(search, known, census, 0)
    cdef double value = _sum_over_numbers(search, known, outlook, cell, 0, floor / rest)
    focus_on(search.sketch, known, 0)
    return DROPPED if value < 0 else value * rest


cdef double _sum_over_numbers(
    Search* search, const Knowledge* known, Outlook* outlook, int cell, double reach, double floor
) except -9 nogil:
    cdef Workspace* work = search.work
    cdef double safety = 0, judged = 0, wins = 0, ceiling = 1, chance, value
    cdef uint64_t key = search.key
    cdef int shown, number
    for shown in range(9):
        safety += outlook.chances[shown]
    # A dead cell teaches nothing, so it is worth no risk.
    if outlook.possible == 1 and known.state[cell] != SAFE and floor >= 0:
        safety = 0

    for shown in range(9):
        chance = outlook.chances[shown]
        # The cut-off: it could not pass the floor even if all its other numbers turned out well.
        if wins + (safety - judged) * ceiling <= max(floor, 0.0):
            return DROPPED
        if chance <= search.effort.rare * safety:
            continue
        value, number = DROPPED, outlook.known_mines + shown
        search.key = key + scramble(16 * cell + number + 1)
        # A likely line is searched on, and the value network scores the rest.
        if reach * chance >= 1 and work.work_left > 0:
            value = _value_after(search, known, cell, number, reach * chance)
        if value < 0:
            value = _cached_leaf_value(search, known, &outlook.after[shown], cell)
        search.key = key
        wins += chance * value
        judged += chance
        if floor > 0:  # The lowest number, which may open a whole region, is behind us.
            ceiling = min(search.effort.optimism * floor / safety, 1.0)
    return wins * safety / judged


cdef double _cached_leaf_value(
    Search* search, const Knowledge* known, Census* census, int opened
) except -9 nogil:
    cdef Score* score = &search.scores[search.key & search.score_mask]
    cdef const Canvas* canvas = &search.sketch.canvas
    if score.key != search.key:
        share_out(census, search.work)
        score[0] = Score(search.key, leaf_value(search, known, census, opened))
        spend(search.work, LEAF_WORK + (canvas.last - canvas.first) // CELLS_FOR_AN_EDGE)
    return score.value


cdef double _value_after(
    Search* search, const Knowledge* known, int cell, int number, double reach
) except -9 nogil:
    cdef Top top = search.work.top
    cdef double value = DROPPED
    cdef Knowledge supposed
    cdef Census census
    branch(&supposed, known, search.work)
    show_number(&supposed, cell, number)
    if quick_survey(&supposed, search.work, &census) == EXACT:
        value = position_value(search, &supposed, &census, search.effort.decay * reach)
    search.work.top = top
    return value


cdef double position_value(
    Search* search, Knowledge* known, const Census* census, double reach
) except -9 nogil:
    """The chance to win, by at least one step of lookahead; DROPPED if that is too costly."""
    cdef const Effort* effort = &search.effort
    cdef Candidate candidates[MOST_CANDIDATES]
    cdef Guess guess
    cdef double best = DROPPED
    cdef int count, index
    if known.undecided == 0:
        return 1
    if _has_at_most(census, effort.inner_layouts):
        if solve_endgame(known, search.work, census, True, effort.inner_work, &guess):
            return guess.win_chance
    guess.cell = _most_telling_safe_cell(known)
    if guess.cell or find_unavoidable_guess(search, known, census, &guess):
        return guess_value(search, known, census, guess.cell, reach, DROPPED)

    count = shortlist(search, known, census, effort.inner_width, effort.inner_margin, candidates)
    for index in range(count):
        best = max(best, guess_value(
            search, known, census, candidates[index].cell, reach / count, max(best, 0.0)
        ))
    return best


cdef int weigh_luck(
    Search* search, const Knowledge* known, const Census* census, int cell, double* luck
) except -1 nogil:
    cdef Outlook outlook
    cdef double mean = 0
    cdef int shown
    begin(search, known, census)
    if not look_ahead(known, search.work, census, cell, search.effort.outlook_edges, &outlook):
        return False
    memset(luck, 0, 10 * sizeof(double))
    for shown in range(9):
        if outlook.chances[shown] > 0:
            share_out(&outlook.after[shown], search.work)
            luck[outlook.known_mines + shown] = leaf_value(
                search, known, &outlook.after[shown], cell
            )
            mean += outlook.chances[shown] * luck[outlook.known_mines + shown]
    for shown in range(10):
        luck[shown] -= mean
    return True


cdef double leaf_value(
    Search* search, const Knowledge* known, const Census* census, int opened
) noexcept nogil:
    cdef Sketch* sketch = search.sketch
    if _has_at_most(census, 1):
        return 1
    sketch_position(sketch, known, census, opened)
    return win_chance(
        search.networks, sketch.traits, sketch.count, sketch.figures, &search.activity
    )


cdef int _most_telling_safe_cell(const Knowledge* known) noexcept nogil:
    """The safe cell with the fewest undecided neighbours, but some; or 0."""
    cdef int best = 0, fewest = 9, index, cell, neighbours
    for index in range(known.safe_count):
        cell = known.safe[index]
        neighbours = ring_size(known.around[cell])
        if known.state[cell] == SAFE and neighbours:
            if neighbours < fewest or neighbours == fewest and cell < best:
                best, fewest = cell, neighbours
    return best


cdef inline bint _has_at_most(const Census* census, int layouts) noexcept nogil:
    return wide_to_double(census.layouts) < layouts + 0.5
