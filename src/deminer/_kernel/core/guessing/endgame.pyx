"""Perfect play, by a search over the sets of layouts that the player could be left with.

The value of a set is the number of its layouts that the best play wins. The search takes the
safest move first, with alpha cut-offs and a transposition table, as David Hill's does.
"""

from libc.string cimport memset

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.base.number cimport wide_to_double
from deminer._kernel.core.base.rng cimport scramble
from deminer._kernel.core.base.workspace cimport StackMark, spend, take
from deminer._kernel.core.guessing.guess cimport ENDGAME
from deminer._kernel.core.guessing.layouts cimport COLUMN_BLOCK, list_layouts


cdef enum:
    WORK_PER_SET = 8  # what a set costs beside its rows, in the budget's edges of diagrams
    ENTRIES_PER_LAYOUT = 16
    MOST_CACHE_BITS = 22  # 64 MiB


cdef int solve_endgame(
    Knowledge* known, Workspace* work, const ModelCount* counts, bint whole, int64_t most_work,
    Guess* guess,
) except -1 nogil:
    cdef StackMark top = work.top
    cdef Endgame game
    cdef int column = -1, index
    if not set_up(&game, known, work, counts, whole, ENTRIES_PER_LAYOUT):
        return False
    cdef const uint16_t* layouts = game.everything
    cdef int count = game.table.row_count
    game.work_left = most_work
    cdef int wins = _best(&game, layouts, count, 0, &column)
    if game.work_left >= 0:
        guess[0] = Guess(0, <double>wins / count, ENDGAME)
        _scan(&game, layouts, count)
        if column < 0 and count > 1:
            column = 0  # All cells are dead, so bet on any one layout.
            for index in range(game.table.column_count):
                if 0 < game.mines[index] < game.mines[column] or not game.mines[column]:
                    column = index
        if column >= 0 and game.mines[column]:
            guess.cell = game.table.cells[column]
    work.top = top
    return game.work_left >= 0


cdef int set_up(
    Endgame* game, Knowledge* known, Workspace* work, const ModelCount* counts, bint whole,
    int64_t entries_per_layout,
) except -1 nogil:
    cdef int count = <int>(wide_to_double(counts.layouts) + 0.5), bits = 4, index
    if not list_layouts(known, work, counts, whole, count, &game.table):
        return False
    while 1 << bits < entries_per_layout * count and bits < MOST_CACHE_BITS:
        bits += 1
    game.work, game.cache_shift = work, 64 - bits
    game.breadth, game.narrowed = MOST_COLUMNS, False
    cdef size_t size = sizeof(TranspositionEntry) << bits
    game.cache = <TranspositionEntry*>memset(take(work, size), 0, size)
    game.keys = <uint64_t*>take(work, count * sizeof(uint64_t))
    game.everything = <uint16_t*>take(work, count * sizeof(uint16_t))
    for index in range(count):
        game.everything[index] = index
        game.keys[index] = scramble(index + 1)
    return True


cdef int wins_by(Endgame* game, int column) except -1 nogil:
    if column < 0:
        return _wins(game, game.everything, game.table.row_count, 0)
    return _wins_after(game, game.everything, game.table.row_count, column, 0)


cdef bint is_dead(const Endgame* game, int column) noexcept nogil:
    cdef unsigned numbers = 0
    cdef size_t row
    for row in range(<size_t>game.table.row_count):
        numbers |= 1 << game.table.rows[row * game.table.row_size + column]
    numbers >>= 1
    return numbers & (numbers - 1) == 0


cdef int _wins(Endgame* game, const uint16_t* layouts, int count, int alpha) except -1 nogil:
    """The set's value if that is above `alpha`, and otherwise a bound that is not."""
    if count == 1 or count <= alpha:
        return count
    if count == 2:
        return 1 + _can_tell_apart(&game.table, layouts[0], layouts[1])
    cdef uint64_t key = 0
    cdef int index, wins
    for index in range(count):
        key += game.keys[layouts[index]]
    cdef TranspositionEntry* entry = &game.cache[key >> game.cache_shift]
    if entry.key == key and (entry.exact or entry.wins <= alpha):
        return entry.wins
    wins = _best(game, layouts, count, alpha, &index)
    entry[0] = TranspositionEntry(key, wins, wins > alpha)
    return wins


cdef int _best(
    Endgame* game, const uint16_t* layouts, int count, int alpha, int* best_column
) except -1 nogil:
    """Like `_wins`, with no look-up. It also gives the best move."""
    cdef int cost = WORK_PER_SET + (count + 4) * game.table.row_size // (4 * COLUMN_BLOCK)
    game.work_left -= cost
    spend(game.work, cost)
    if game.work_left < 0:
        return 0

    cdef StackMark top = game.work.top
    cdef int* moves = <int*>take(game.work, game.table.column_count * sizeof(int))
    cdef int move_count = 0, tried = 0, best = 1, column, index, move, wins, safe
    _scan(game, layouts, count)
    for column in range(game.table.column_count):
        # A dead cell, which can show only one number, is never worth a risk.
        moves[move_count] = game.mines[column] * MOST_COLUMNS + column
        move_count += game.lowest[column] + 1 < game.highest[column]

    for index in range(move_count):
        move = _take_safest(moves, index, move_count)
        column, safe = move % MOST_COLUMNS, count - move // MOST_COLUMNS
        if safe <= max(best, alpha):
            best = max(best, safe)
            if index == 0:
                best_column[0] = column
            break
        if _is_dominated(&game.table, layouts, count, column, moves, tried):
            continue
        if tried == game.breadth:
            game.narrowed = True
            break
        moves[tried] = column
        tried += 1
        wins = _wins_after(game, layouts, count, column, max(best, alpha))
        if wins > best or index == 0:
            best, best_column[0] = max(wins, best), column
        if safe == count:  # Knowing more never hurts, so a safe cell needs no rival.
            break
    game.work.top = top
    return best


cdef int _wins_after(
    Endgame* game, const uint16_t* layouts, int count, int column, int alpha
) except -1 nogil:
    cdef const uint8_t* shown = game.table.rows + column
    cdef size_t row_size = game.table.row_size
    cdef StackMark top = game.work.top
    cdef uint16_t* groups = <uint16_t*>take(game.work, count * sizeof(uint16_t))
    cdef int sizes[10]
    cdef int ends[10]
    cdef int index, number, bound
    cdef unsigned shared = 0  # a bit for each number that several layouts show
    memset(sizes, 0, sizeof(sizes))
    for index in range(count):
        sizes[shown[layouts[index] * row_size]] += 1
    ends[0] = 0
    for number in range(1, 10):
        ends[number] = ends[number - 1] + sizes[number - 1]
        shared |= (sizes[number] > 1) << number
    for index in range(count):
        number = shown[layouts[index] * row_size]
        groups[ends[number]] = layouts[index]
        ends[number] += 1
    game.work_left -= count // 4

    bound = count - sizes[0]  # an upper one, which each group that is searched makes tighter
    while shared and bound > alpha:
        number = lowest_bit(shared)
        shared &= shared - 1
        bound -= sizes[number]
        bound += _wins(game, groups + ends[number] - sizes[number], sizes[number], alpha - bound)
    game.work.top = top
    return bound


cdef inline void _scan(Endgame* game, const uint16_t* layouts, int count) noexcept nogil:
    cdef uint16_t mines[COLUMN_BLOCK]
    cdef uint8_t lowest[COLUMN_BLOCK]
    cdef uint8_t highest[COLUMN_BLOCK]
    cdef const uint8_t* row
    cdef Py_ssize_t first = 0, index, lane
    while first < game.table.row_size:
        for lane in range(COLUMN_BLOCK):
            mines[lane], lowest[lane], highest[lane] = 0, 254, 0
        for index in range(count):
            row = game.table.rows + <size_t>layouts[index] * game.table.row_size + first
            scan_block(row, mines, lowest, highest)
        for lane in range(COLUMN_BLOCK):
            game.mines[first + lane] = mines[lane]
            game.lowest[first + lane] = lowest[lane]
            game.highest[first + lane] = highest[lane]
        first += COLUMN_BLOCK


cdef extern from * nogil:
    """
    #include "base/compiler.h"
    static inline void scan_block(const uint8_t *row, uint16_t *mines, uint8_t *lowest,
                                  uint8_t *highest) {
        DEMINER_KEEP_LOOP
        for (int lane = 0; lane < 16; lane++) {
            uint8_t shown = row[lane], number = (uint8_t)(shown - 1);
            mines[lane] += shown == 0;
            lowest[lane] = number < lowest[lane] ? number : lowest[lane];
            highest[lane] = shown > highest[lane] ? shown : highest[lane];
        }
    }
    """
    void scan_block(const uint8_t*, uint16_t*, uint8_t*, uint8_t*) noexcept


cdef inline int _take_safest(int* moves, int first, int count) noexcept nogil:
    """Remove the least move from `first` on, and leave the others after that place."""
    cdef int index, least = moves[first]
    for index in range(first + 1, count):
        least, moves[index] = min(least, moves[index]), max(least, moves[index])
    return least


cdef inline bint _is_dominated(
    const LayoutTable* table, const uint16_t* layouts, int count, int column, const int* rivals,
    int rival_count,
) noexcept nogil:
    """Whether a rival is safe wherever this cell is. Opening that one first then costs nothing."""
    cdef const uint8_t* row
    cdef Py_ssize_t rival, index
    for rival in range(rival_count):
        for index in range(count):
            row = table.rows + <size_t>layouts[index] * table.row_size
            if (row[rivals[rival]] == 0) * row[column]:
                break
        else:
            return True
    return False


cdef inline bint _can_tell_apart(
    const LayoutTable* table, size_t first, size_t second
) noexcept nogil:
    cdef const uint8_t* a = table.rows + first * table.row_size
    cdef const uint8_t* b = table.rows + second * table.row_size
    cdef uint8_t found = 0
    cdef Py_ssize_t column
    for column in range(table.row_size):
        found |= (a[column] != b[column]) & (a[column] != 0) & (b[column] != 0)
    return found
