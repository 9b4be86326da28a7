"""Steps a batch of games. `pure/vector.py` says what the methods do."""

cimport cython
from libc.stdint cimport int32_t, int64_t, int8_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from deminer._kernel.core.base.interrupt cimport Poller, check_interrupt
from deminer._kernel.core.boards.field cimport (
    EXPLODED, HIDDEN, MINE_NUMBER, Field, field_over, field_slots
)
from deminer._kernel.core.boards.playout cimport FULL, Playout
from deminer._kernel.core.boards.referee cimport deal, skip_to
from deminer._kernel.core.generate cimport (
    MOST_CELLS_SIDE_BY_SIDE, BoardSpec, Draw, as_draw, draw, draw_several
)
from deminer._kernel.core.logic.knowledge cimport OPEN, cell_at, load
from deminer._kernel.core.memory cimport memory_of
from deminer._kernel.core.simd.dispatch cimport DRAWS, simd


cdef extern from "base/compiler.h" nogil:
    void prefetch "DEMINER_PREFETCH"(const void* address) noexcept


cdef enum:  # `Event`
    NOTHING
    WASTED
    PROGRESS
    WIN
    LOSS


cdef enum:
    PADDING = -4
    CACHE_LINE = 64
    NEAR = 256  # cells before and after a click, which its flood will probably reach


cdef struct LevelRow:  # of `Batch.levels`
    int32_t height, width, mines


cdef struct Target:  # the cell that a game is about to click
    int8_t shown, number


@cython.final
cdef class Stepper:
    cdef list arrays  # the Batch's, which own the memory below; `batch.py` says what each holds

    cdef int8_t* cells
    cdef int8_t* numbers
    cdef LevelRow* levels
    cdef const LevelRow* next_levels
    cdef uint8_t* fresh
    cdef uint8_t* given
    cdef int32_t* safe_left
    cdef int32_t* clicks
    cdef const uint64_t* seeds
    cdef uint64_t* episodes
    cdef uint8_t* events
    cdef uint8_t* over

    cdef Py_ssize_t count, size, height, width  # of the games, and of a grid
    cdef int32_t most_clicks
    cdef dict solvers  # by shape
    cdef Field field  # of the grid's shape, for floods

    # Scratch, in one block. A board's rows lie together in `mask` and `position`.
    cdef Py_ssize_t* chosen  # the games that are to be dealt, or flooded
    cdef Target* targets
    cdef uint8_t* mask
    cdef int8_t* position
    cdef uint8_t* grid  # masks in the grid's rows: one, or DRAWS if it is small

    def __init__(self, batch):
        if self.arrays is not None:
            raise TypeError("a stepper keeps to one batch")
        self.arrays, self.solvers = [], {}
        self.cells = <int8_t*>self.hold(batch.cells)
        self.numbers = <int8_t*>self.hold(batch.numbers)
        self.levels = <LevelRow*>self.hold(batch.levels)
        self.next_levels = <LevelRow*>self.hold(batch.next_levels)
        self.fresh = <uint8_t*>self.hold(batch.fresh)
        self.given = <uint8_t*>self.hold(batch.given)
        self.safe_left = <int32_t*>self.hold(batch.safe_left)
        self.clicks = <int32_t*>self.hold(batch.clicks)
        self.seeds = <uint64_t*>self.hold(batch.seeds)
        self.episodes = <uint64_t*>self.hold(batch.episodes)
        self.events = <uint8_t*>self.hold(batch.events)
        self.over = <uint8_t*>self.hold(batch.over)
        self.count, self.height, self.width = batch.cells.shape
        self.size, self.most_clicks = self.height * self.width, batch.most_clicks

        cdef Py_ssize_t slots = field_slots(<int>self.height, <int>self.width)
        cdef size_t for_games = self.count * (sizeof(Py_ssize_t) + sizeof(Target))
        cdef size_t grids = (2 + (DRAWS if self.size <= MOST_CELLS_SIDE_BY_SIDE else 1)) * self.size
        self.chosen = <Py_ssize_t*>calloc(for_games + slots * sizeof(int32_t) + grids, 1)
        if self.chosen == NULL:
            raise MemoryError
        cdef int32_t* for_floods = <int32_t*>(self.chosen + self.count)
        field_over(&self.field, <int>self.height, <int>self.width, NULL, NULL, for_floods)
        self.targets = <Target*>(for_floods + slots)
        self.mask = <uint8_t*>(self.targets + self.count)
        self.position = <int8_t*>self.mask + self.size
        self.grid = <uint8_t*>self.position + self.size

    def __dealloc__(self):
        free(self.chosen)

    def cover(self, games, uint64_t advance):
        cdef Py_ssize_t count = len(games), index
        cdef const int64_t* each = <int64_t*>memory_of(games, count * sizeof(int64_t), False)
        with nogil:
            for index in range(count):
                self.episodes[each[index]] += advance
                self.cover_game(each[index])

    def admit(self, actions):
        cdef int64_t* each = <int64_t*>memory_of(actions, self.count * sizeof(int64_t), True)
        cdef const uint8_t* over = self.over
        cdef uint64_t size = self.size, action, ignored, wrong = 0
        cdef Py_ssize_t count = self.count, game
        for game in range(count):
            action, ignored = each[game], -<uint64_t>over[game]  # NO_ACTION is all ones.
            wrong |= (action | size - 1 - action) & ~ignored  # The top bit is set off the grid.
            each[game] = action | ignored
        return not wrong >> 63

    def deal(self, actions, int radius):
        cdef const int64_t* cells = self.actions_in(actions)
        cdef const uint8_t* fresh = self.fresh
        cdef Py_ssize_t* chosen = self.chosen
        cdef Poller poller = Poller(0)
        cdef Py_ssize_t count = self.count, game, index, deals = 0
        with nogil:
            for game in range(count):
                chosen[deals] = game
                deals += fresh[game] & (cells[game] >= 0)
            index = 0
            while index < deals:
                if index + DRAWS <= deals and self.deal_several(
                    chosen + index, cells, radius, &poller
                ):
                    index += DRAWS
                else:
                    self.deal_game(chosen[index], cells, radius, &poller)
                    index += 1

    def step(self, actions):
        cdef const int64_t* cells = self.actions_in(actions)
        cdef Py_ssize_t* chosen = self.chosen
        cdef Py_ssize_t count = self.count, size = self.size, game, cell, index, floods = 0
        cdef const int8_t* shown = self.cells
        cdef const int8_t* numbers = self.numbers
        cdef Target* targets = self.targets
        with nogil:
            # Fetched in a loop of their own, many cells are on their way from memory at once.
            for game in range(count):
                cell = game * size + max(cells[game], 0)
                targets[game] = Target(shown[cell], numbers[cell])
            for game in range(count):
                chosen[floods] = game
                floods += self.click(game, <int>cells[game], targets[game])
            for index in range(floods):
                game = chosen[min(index + 1, floods - 1)]  # the next
                self.fetch_near(game * size + cells[game])
                self.flood(chosen[index], <int>cells[chosen[index]])

    def open_safe(self):
        cdef Py_ssize_t game = 0
        cdef Playout solver
        while game < self.count:
            if self.events[game] != PROGRESS:
                game += 1
                continue
            solver = self.solver_for(self.levels[game])
            with nogil:
                while game < self.count:
                    if self.events[game] == PROGRESS:
                        if not _has_shape(solver, self.levels[game]):
                            break
                        self.open_safe_in(game, solver)
                    game += 1
            # Only now is it free for another call, and only a solver that did not fail.
            self.solvers[solver.known.height, solver.known.width] = solver

    def tell(self, table, rewards, flags):
        cdef const double* worth = <double*>memory_of(table, (LOSS + 1) * sizeof(double), False)
        cdef double* earned = <double*>memory_of(rewards, self.count * sizeof(double), True)
        cdef const uint8_t* events = self.events
        cdef const uint8_t* over = self.over
        cdef Py_ssize_t count = self.count, game
        cdef uint8_t* terminated = <uint8_t*>memory_of(flags, 4 * count, True)
        cdef uint8_t* truncated = terminated + count
        cdef uint8_t* won = truncated + count
        cdef uint8_t* ended = won + count
        cdef uint8_t any_over = False
        for game in range(count):
            earned[game] = worth[events[game]]
        for game in range(count):
            terminated[game], won[game] = events[game] >= WIN, events[game] == WIN
        for game in range(count):
            truncated[game] = over[game] ^ terminated[game]
            any_over |= over[game]
        memcpy(ended, over, count)
        return any_over != 0

    def show(self, cells, covered):
        cdef Py_ssize_t size = self.count * self.size
        cdef int8_t* copy = <int8_t*>memory_of(cells, size, True)
        cdef int8_t* flags = <int8_t*>memory_of(covered, size, True)
        with nogil:
            simd.show_cells(self.cells, size, copy, flags)

    cdef const int64_t* actions_in(self, actions) except NULL:
        return <int64_t*>memory_of(actions, self.count * sizeof(int64_t), False)

    cdef void* hold(self, array) except NULL:
        self.arrays.append(array)
        return memory_of(array, array.nbytes, True)

    cdef Playout solver_for(self, LevelRow level):
        solver = self.solvers.pop((level.height, level.width), None)
        return Playout(level.height, level.width) if solver is None else solver

    cdef void cover_game(self, Py_ssize_t game) noexcept nogil:
        cdef LevelRow level = self.next_levels[game]
        cdef int8_t* cells = self.cells + game * self.size
        cdef int row
        if level.height * level.width == self.size:
            memset(cells, HIDDEN, self.size)
        else:
            memset(cells, PADDING, self.size)
            for row in range(level.height):
                memset(cells + row * self.width, HIDDEN, level.width)
        self.levels[game] = level
        self.safe_left[game] = level.height * level.width - level.mines
        self.fresh[game], self.clicks[game], self.over[game] = True, 0, False
        self.given[game] = False

    cdef inline Draw draw_for(
        self, Py_ssize_t game, const int64_t* actions, int radius
    ) noexcept nogil:
        cdef LevelRow level = self.levels[game]
        cdef int action = <int>actions[game], width = <int>self.width
        cdef BoardSpec spec = BoardSpec(
            level.height, level.width, level.mines, action // width, action % width, radius,
            self.seeds[game],
        )
        return as_draw(&spec, self.episodes[game], 0)

    cdef int deal_several(
        self, const Py_ssize_t* games, const int64_t* actions, int radius, Poller* poller
    ) except -1 nogil:
        """DRAWS games at once. False, with none dealt, unless each fills a small grid."""
        cdef Draw draws[DRAWS]
        cdef Py_ssize_t size = self.size, k
        for k in range(DRAWS):
            draws[k] = self.draw_for(games[k], actions, radius)
            if size > MOST_CELLS_SIDE_BY_SIDE or draws[k].deal.height * draws[k].deal.width != size:
                return False
        draw_several(draws, self.grid, poller)
        for k in range(DRAWS):
            self.number(games[k], self.grid + k * size)
        return True

    cdef int deal_game(
        self, Py_ssize_t game, const int64_t* actions, int radius, Poller* poller
    ) except -1 nogil:
        cdef BoardSpec spec = self.draw_for(game, actions, radius).deal
        cdef Py_ssize_t row
        if spec.row >= spec.height or spec.col >= spec.width:
            return 0
        draw(&spec, self.episodes[game], 0, self.mask, poller)
        memset(self.grid, 0, self.size)
        for row in range(spec.height):
            memcpy(self.grid + row * self.width, self.mask + row * spec.width, spec.width)
        self.number(game, self.grid)
        return 0

    cdef inline void number(self, Py_ssize_t game, const uint8_t* mask) noexcept nogil:
        simd.number_cells(mask, <uint8_t*>self.numbers + game * self.size, self.height, self.width)

    cdef inline bint click(self, Py_ssize_t game, int action, Target target) noexcept nogil:
        """Make a game's move, or all of it but a flood. Returns whether it needs one."""
        # Arithmetic, since these are branches that cannot be predicted.
        cdef LevelRow level = self.levels[game]
        cdef Py_ssize_t cell = game * self.size + max(action, 0)
        cdef int moves = action >= 0, before = target.shown, number = target.number
        cdef int opens = moves & (before == HIDDEN), floods = opens & (number == 0)
        cdef int lost = opens & (number == MINE_NUMBER), alone = opens - floods
        cdef int32_t clicks = self.clicks[game] + moves
        cdef int32_t safe_left = self.safe_left[game] - alone + lost
        cdef int won = alone & (safe_left == 0) & ~lost
        cdef int late = clicks >= min(self.most_clicks, level.height * level.width)
        cdef int after = number + lost * (<int>EXPLODED - <int>MINE_NUMBER)
        self.cells[cell] = before + alone * (after - before)
        self.fresh[game] &= ~opens
        self.safe_left[game], self.clicks[game] = safe_left, clicks
        self.events[game] = moves + opens + won * (WIN - PROGRESS) + lost * (LOSS - PROGRESS)
        self.over[game] = (self.over[game] & ~moves) | won | lost | (moves & late)
        return floods

    cdef inline void fetch_near(self, Py_ssize_t cell) noexcept nogil:
        cdef Py_ssize_t near = max(cell - NEAR, 0), end = min(cell + NEAR, self.count * self.size)
        while near < end:
            prefetch(self.cells + near)
            prefetch(self.numbers + near)
            near += CACHE_LINE

    cdef inline void flood(self, Py_ssize_t game, int cell) noexcept nogil:
        cdef Field field = self.field
        field.cells = self.cells + game * self.size
        field.numbers = <uint8_t*>self.numbers + game * self.size
        self.safe_left[game] -= simd.flood_field(&field, cell // field.width, cell % field.width)
        if not self.safe_left[game]:
            self.events[game], self.over[game] = WIN, True

    cdef int open_safe_in(self, Py_ssize_t game, Playout solver) except -1 nogil:
        cdef Py_ssize_t height = solver.known.height, width = solver.known.width, row, col
        cdef Py_ssize_t stride = self.width
        cdef int8_t* cells = self.cells + game * self.size
        cdef const int8_t* numbers = self.numbers + game * self.size
        cdef uint8_t* mask = self.mask
        cdef const uint8_t* state
        check_interrupt(&solver.work.poller, height * width)
        for row in range(height):
            memcpy(self.position + row * width, cells + row * stride, width)
            for col in range(width):
                mask[row * width + col] = numbers[row * stride + col] == MINE_NUMBER
        load(&solver.known, self.position, deal(&solver.referee, mask), False)
        skip_to(&solver.referee, self.position)
        solver.open_all_safe(FULL)
        for row in range(height):
            state = solver.known.state + cell_at(&solver.known, row, 0)
            for col in range(width):
                if state[col] == OPEN:
                    cells[row * stride + col] = numbers[row * stride + col]
        self.safe_left[game] = solver.referee.safe_left
        if not solver.referee.safe_left:
            self.events[game], self.over[game] = WIN, True
        return 0


cdef inline bint _has_shape(Playout solver, LevelRow level) noexcept nogil:
    return solver.known.height == level.height and solver.known.width == level.width
