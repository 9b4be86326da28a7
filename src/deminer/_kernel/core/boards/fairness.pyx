"""Whether logic alone clears a board."""

from libc.stdint cimport uint64_t

from deminer._kernel.core.base.interrupt cimport check_interrupt
from deminer._kernel.core.boards.planes cimport shifted
from deminer._kernel.core.boards.playout cimport SINGLE
from deminer._kernel.core.boards.referee cimport is_won
from deminer._kernel.core.counting.inference cimport ESTIMATED, EXACT, IMPOSSIBLE, infer
from deminer._kernel.core.logic.deduce cimport deduce_pairs
from deminer._kernel.core.logic.knowledge cimport cell_at

from deminer.errors import BudgetExceeded


cdef bint has_look_alike(Planes planes, int row, int col) noexcept nogil:
    # `pure/boards/fairness.py` draws the three patterns.
    cdef uint64_t* safe = planes.spare
    cdef const uint64_t* s
    cdef const uint64_t* m
    cdef uint64_t found
    cdef int k, down = planes.stride, click = row * planes.stride + col
    for k in range(planes.words):
        safe[k] = planes.inside[k] ^ planes.mines[k]
    for k in range(planes.words):
        s, m = safe + k, planes.mines + k
        found = (
            swappable_pairs(s, m, k, click, 1, down)
            | swappable_pairs(s, m, k, click, down, 1)
            | swappable_squares(s, m, k, click, down)
        )
        if found:
            return True
    return False


cdef inline uint64_t swappable_pairs(
    const uint64_t* safe, const uint64_t* mines, int word, int click, int along, int across
) noexcept nogil:
    cdef uint64_t pairs = (mines[0] & shifted(safe, along)) | (safe[0] & shifted(mines, along))
    pairs &= ~(bit_in(word, click) | bit_in(word, click - along))
    return pairs & ~(any_of_three(safe, -along, across) | any_of_three(safe, 2 * along, across))


cdef inline uint64_t swappable_squares(
    const uint64_t* safe, const uint64_t* mines, int word, int click, int down
) noexcept nogil:
    cdef uint64_t squares = (
        mines[0] & shifted(safe, 1) & shifted(safe, down) & shifted(mines, down + 1)
        | safe[0] & shifted(mines, 1) & shifted(mines, down) & shifted(safe, down + 1)
    )
    squares &= ~(bit_in(word, click) | bit_in(word, click - 1))
    squares &= ~(bit_in(word, click - down) | bit_in(word, click - down - 1))
    return squares & ~(
        shifted(safe, -down - 1) | shifted(safe, -down + 2)
        | shifted(safe, 2 * down - 1) | shifted(safe, 2 * down + 2)
    )


cdef inline uint64_t any_of_three(const uint64_t* word, int middle, int step) noexcept nogil:
    return shifted(word, middle - step) | shifted(word, middle) | shifted(word, middle + step)


cdef inline uint64_t bit_in(int word, int bit) noexcept nogil:
    return <uint64_t>(bit >> 6 == word) << (bit & 63)


cdef int start(Playout solver, const uint8_t* mask, int row, int col) except -1 nogil:
    solver.start(mask)
    return solver.click(cell_at(&solver.known, row, col))


cdef int play_out(Playout solver, Logic logic) except -1 nogil:
    check_interrupt(&solver.work.poller, 4 * solver.known.size)
    cdef int outcome = solver.open_all_safe(logic)
    if is_won(&solver.referee):
        return True
    if outcome != EXACT:
        give_up()
    return False


cdef int play_in_steps(Playout solver, Steps* steps, int most_full) except -1 nogil:
    cdef int outcome
    check_interrupt(&solver.work.poller, 4 * solver.known.size)
    while True:
        solver.open_all_safe(SINGLE)
        if is_won(&solver.referee):
            return True
        if not deduce_pairs(&solver.known):
            solver.check_unfinished(False)
        if solver.known.safe_count:
            steps.pairs += 1
            continue
        if steps.full == most_full:
            return False
        outcome = infer(&solver.known, &solver.work, &solver.counts)
        if outcome == ESTIMATED:
            give_up()
        if outcome == IMPOSSIBLE or not solver.known.safe_count:
            solver.check_unfinished(outcome != IMPOSSIBLE)
            return False
        steps.full += 1


cdef int give_up() except -1 with gil:
    raise BudgetExceeded(
        "a position on this board is too hard to solve exactly within the work budget; "
        "the logic levels 'pairs' and 'single' need no budget"
    )
