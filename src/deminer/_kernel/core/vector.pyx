"""Steps a batch of games. `pure/vector.py` says what the methods do."""

cimport cython
from libc.stdint cimport int32_t, int64_t, int8_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from deminer._kernel.core.base.interrupt cimport Poller, check_interrupt
from deminer._kernel.core.boards.field cimport (
    EXPLODED, HIDDEN, Field, field_flood, field_over, field_slots
)
from deminer._kernel.core.boards.playout cimport FULL, Playout
from deminer._kernel.core.boards.referee cimport deal, skip_to
from deminer._kernel.core.generate cimport BoardSpec, draw
from deminer._kernel.core.logic.knowledge cimport OPEN, cell_at, load


cdef extern from "boards/batch.h" nogil:
    void prefetch(const void* address) noexcept
    void number_cells(
        const uint8_t* mask, const uint8_t* joined, Py_ssize_t size, Py_ssize_t width,
        int8_t* numbers,
    ) noexcept
    void show_cells(const int8_t* cells, Py_ssize_t size, int8_t* copy, int8_t* covered) noexcept
    enum: ROW_BITS
    bint can_flood_by_rows() noexcept
    int32_t flood_by_rows(
        int8_t* cells, const int8_t* numbers, int height, int width, int row, int col
    ) noexcept


cdef enum:  # `Event`
    NOTHING
    WASTED
    PROGRESS
    WIN
    LOSS


cdef enum:
    PADDING = -4
    MINE = 9
    LOOK_AHEAD = 16  # games; their cells are fetched from memory while earlier games move


cdef struct LevelRow:  # of `Batch.levels`
    int32_t height, width, mines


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
    cdef Py_ssize_t by_rows  # The games before this one are flooded by `flood_by_rows`.
    cdef int32_t most_clicks
    cdef dict solvers  # by shape

    # Scratch, in one block. A board's rows lie together in `mask` and `position`.
    cdef int32_t* slots  # the flood's queue
    cdef uint8_t* mask
    cdef int8_t* position
    cdef uint8_t* joined  # 0xff on each cell that is not the first of its row
    cdef uint8_t* grid  # a mask in the grid's rows, between margins of 0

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
        if max(self.height, self.width) <= ROW_BITS and can_flood_by_rows():
            # The words of the last few games would run past the arrays.
            self.by_rows = self.count - (ROW_BITS - self.width + self.size - 1) // self.size

        cdef Py_ssize_t size = self.size, margin = self.width + 1, cell
        cdef Py_ssize_t slots = field_slots(<int>self.height, <int>self.width)
        self.slots = <int32_t*>calloc(slots * sizeof(int32_t) + 4 * size + 1 + 2 * margin, 1)
        if self.slots == NULL:
            raise MemoryError
        self.mask = <uint8_t*>(self.slots + slots)
        self.position = <int8_t*>self.mask + size
        self.joined = <uint8_t*>self.position + size
        self.grid = self.joined + size + 1 + margin
        for cell in range(size):
            self.joined[cell] = 0xff if cell % self.width else 0

    def __dealloc__(self):
        free(self.slots)

    def cover(self, const int64_t[::1] games, uint64_t advance):
        cdef Py_ssize_t index
        with nogil:
            for index in range(games.shape[0]):
                self.episodes[games[index]] += advance
                self.cover_game(games[index])

    def admit(self, int64_t[::1] actions):
        cdef const uint8_t* over = self.over
        cdef uint64_t size = self.size
        cdef Py_ssize_t game
        cdef int64_t ignored, wrong = 0
        for game in range(self.count):
            ignored = -<int64_t>over[game]  # NO_ACTION is all ones.
            wrong |= (<uint64_t>actions[game] >= size) & ~ignored
            actions[game] |= ignored
        return not wrong

    def deal(self, const int64_t[::1] actions, int radius):
        cdef const uint8_t* fresh = self.fresh
        cdef Poller poller = Poller(0)
        cdef Py_ssize_t game
        with nogil:
            for game in range(self.count):
                if fresh[game] and actions[game] >= 0:
                    self.deal_game(game, <int>actions[game], radius, &poller)

    def step(self, const int64_t[::1] actions):
        cdef Py_ssize_t game, ahead
        with nogil:
            for game in range(self.count):
                ahead = min(game + LOOK_AHEAD, self.count - 1)
                ahead = ahead * self.size + max(actions[ahead], 0)
                prefetch(self.cells + ahead)
                prefetch(self.numbers + ahead)
                if actions[game] < 0:
                    self.events[game] = NOTHING
                else:
                    self.step_game(game, <int>actions[game])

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

    def tell(self, const double[::1] table, double[::1] rewards, uint8_t[:, ::1] flags):
        cdef const uint8_t* events = self.events
        cdef const uint8_t* over = self.over
        cdef Py_ssize_t count = self.count, game
        cdef uint8_t* terminated = &flags[0, 0]
        cdef uint8_t* truncated = &flags[1, 0]
        cdef uint8_t* won = &flags[2, 0]
        cdef uint8_t* ended = &flags[3, 0]
        cdef uint8_t any_over = False
        for game in range(count):
            rewards[game] = table[events[game]]
        for game in range(count):
            terminated[game], won[game] = events[game] >= WIN, events[game] == WIN
        for game in range(count):
            truncated[game] = over[game] ^ terminated[game]
            any_over |= over[game]
        memcpy(ended, over, count)
        return any_over != 0

    def show(self, int8_t[:, :, ::1] cells, int8_t[:, ::1] covered):
        with nogil:
            show_cells(self.cells, self.count * self.size, &cells[0, 0, 0], &covered[0, 0])

    cdef void* hold(self, array) except NULL:
        cdef uint8_t[::1] memory = memoryview(array).cast("B")
        self.arrays.append(array)
        return &memory[0]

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

    cdef int deal_game(
        self, Py_ssize_t game, int action, int radius, Poller* poller
    ) except -1 nogil:
        cdef LevelRow level = self.levels[game]
        cdef int width = <int>self.width, row = action // width, col = action % width
        cdef BoardSpec wanted = BoardSpec(
            level.height, level.width, level.mines, row, col, radius, self.seeds[game]
        )
        if row >= level.height or col >= level.width:
            return 0
        if level.height * level.width == self.size:
            draw(&wanted, self.episodes[game], 0, self.grid, poller)
        else:
            draw(&wanted, self.episodes[game], 0, self.mask, poller)
            memset(self.grid, 0, self.size)
            for row in range(level.height):
                memcpy(self.grid + row * width, self.mask + row * level.width, level.width)
        number_cells(self.grid, self.joined, self.size, width, self.numbers + game * self.size)
        return 0

    cdef inline void step_game(self, Py_ssize_t game, int cell) noexcept nogil:
        cdef LevelRow level = self.levels[game]
        cdef int8_t* cells = self.cells + game * self.size
        cdef const int8_t* numbers = self.numbers + game * self.size
        cdef int32_t clicks = self.clicks[game] + 1, safe_left = self.safe_left[game]
        cdef int number = numbers[cell], event = WASTED, lost = number == MINE
        if cells[cell] == HIDDEN:
            if number == 0:
                safe_left -= self.flood(game, cell)
            else:  # Arithmetic, since a branch on a mine is one that cannot be predicted.
                cells[cell] = number + lost * (<int>EXPLODED - <int>MINE)
                safe_left -= 1 - lost
            event = PROGRESS + (safe_left == 0) * (WIN - PROGRESS) + lost * (LOSS - PROGRESS)
            self.fresh[game], self.safe_left[game] = False, safe_left
        self.events[game], self.clicks[game] = event, clicks
        self.over[game] = (event >= WIN) | (
            clicks >= min(self.most_clicks, level.height * level.width)
        )

    cdef int32_t flood(self, Py_ssize_t game, int cell) noexcept nogil:
        cdef int height = <int>self.height, width = <int>self.width
        cdef int8_t* cells = self.cells + game * self.size
        cdef int8_t* numbers = self.numbers + game * self.size
        cdef Field field
        if game < self.by_rows:
            return flood_by_rows(cells, numbers, height, width, cell // width, cell % width)
        field_over(&field, height, width, cells, <uint8_t*>numbers, self.slots)
        return field_flood(field, cell // width, cell % width)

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
                mask[row * width + col] = numbers[row * stride + col] == MINE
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
