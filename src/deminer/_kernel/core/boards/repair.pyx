"""Moves mines until logic clears the board."""

cimport cython
from libc.stdlib cimport abs, calloc, free
from libc.string cimport memcpy

from deminer._kernel.core.base.rng cimport below
from deminer._kernel.core.boards.fairness cimport Steps, play_in_steps, play_out, start
from deminer._kernel.core.boards.playout cimport FULL, PAIRS
from deminer._kernel.core.boards.referee cimport MINED, SHOWN, deal
from deminer._kernel.core.logic.knowledge cimport (
    BORDER, FLAG, HIDDEN, MINE, OPEN, UNDECIDED, Knowledge, cell_at, col_of, in_rows, load, row_of
)
from deminer._kernel.core.simd.dispatch cimport simd


cdef enum:
    MOST_CELLS_FOR_FULL_LOGIC = 1024
    ROUNDS_PER_CELL = 2
    SITES_PER_EXTRA_MEND = 32
    UNLISTED = -1
    CANDIDATES = 4  # drawn for each trade

    # The tiers, in the order in which cells are traded with.
    UNSEEN = 0  # undecided, and beside no clue
    SEEN = 1
    FIXED = 2  # never: the border, and the block round the first click


@cython.final
cdef class Repairer:
    """Repairs boards of one level and first click. One thread uses it at a time."""

    def __cinit__(self, Playout solver, int row, int col, int mines, Logic logic, int full_steps):
        cdef int size = solver.known.size
        self.solver, self.row, self.col, self.mines = solver, row, col, mines
        if logic == FULL and solver.known.height * solver.known.width > MOST_CELLS_FOR_FULL_LOGIC:
            logic = PAIRS
        self.logic, self.full_steps = logic, full_steps
        self.sites.cells = <int32_t*>calloc(size, 5 * sizeof(int32_t) + 4)
        if not self.sites.cells:
            raise MemoryError
        self.pools[UNSEEN][False].cells = self.sites.cells + size
        self.pools[UNSEEN][True].cells = self.sites.cells + 2 * size
        self.pools[SEEN][False].cells = self.sites.cells + 3 * size
        self.pools[SEEN][True].cells = self.sites.cells + 4 * size
        self.mined = <uint8_t*>(self.sites.cells + 5 * size)
        self.tiers = self.mined + size
        self.flags = self.tiers + size
        self.position = <int8_t*>self.flags + size

    def __dealloc__(self):
        free(self.sites.cells)

    cdef int repair(self, uint8_t* mask, Rng rng, int64_t* solves_left) except -1 nogil:
        cdef bint first_pass = True, mended = False, cleared
        cdef Steps steps = Steps(0, 0)
        cdef int _round
        self.mask, self.rng = mask, rng
        start(self.solver, mask, self.row, self.col)
        for _round in range(ROUNDS_PER_CELL * self.solver.known.height * self.solver.known.width):
            if solves_left[0] <= 0:
                break
            solves_left[0] -= 1
            if self.full_steps:
                cleared = play_in_steps(self.solver, &steps, self.full_steps)
            else:
                cleared = play_out(self.solver, self.logic)
            if not cleared:
                self.mend(first_pass)
                self.resume()
                mended = True
            elif mended:
                start(self.solver, mask, self.row, self.col)
                first_pass = mended = False
                steps = Steps(0, 0)
            else:
                return True
        return False

    cdef void mend(self, bint first_pass) noexcept nogil:
        cdef Knowledge* known = &self.solver.known
        cdef int _mend
        cdef bint denser_ahead = (
            <int64_t>known.mines_left * known.height * known.width
            > <int64_t>self.mines * known.undecided
        )
        self.list_sites()
        self.sort_cells()
        for _mend in range(1 + self.sites.count // SITES_PER_EXTRA_MEND):
            self.settle(
                self.sites.cells[below(&self.rng, self.sites.count)], first_pass and denser_ahead
            )

    cdef void list_sites(self) noexcept nogil:
        cdef Knowledge* known = &self.solver.known
        cdef const uint8_t* state = known.state
        cdef const uint8_t* around = known.around
        cdef uint8_t* flags = self.flags
        cdef uint8_t wanted = OPEN
        cdef Py_ssize_t size = known.size, cell
        self.sites.count = 0
        while self.sites.count == 0:  # An undecided region borders on something.
            for cell in range(size):
                flags[cell] = (state[cell] == wanted) & (around[cell] != 0)
            self.sites.count = simd.list_flags(flags, size, self.sites.cells)
            wanted = MINE

    cdef void sort_cells(self) noexcept nogil:
        cdef Knowledge* known = &self.solver.known
        cdef const uint8_t* state = known.state
        cdef uint8_t* tiers = self.tiers
        cdef Py_ssize_t size = known.size, cell
        cdef int click = cell_at(known, self.row, self.col), k, step
        memcpy(self.mined, self.solver.referee.mines, size)
        for cell in range(size):
            tiers[cell] = (state[cell] != UNDECIDED) + (state[cell] == BORDER)
        for k in range(self.sites.count):
            cell = self.sites.cells[k]
            if state[cell] == OPEN:
                for step in known.offsets:
                    tiers[cell + step] = max(tiers[cell + step], <uint8_t>SEEN)
        tiers[click] = FIXED
        for step in known.offsets:
            tiers[click + step] = FIXED
        for k in range(2):
            self.pools[k][False].count = self.pools[k][True].count = UNLISTED

    cdef Pool* pool(self, uint8_t tier, uint8_t mined) noexcept nogil:
        """Most are never needed, so each is listed on demand, as it was when the round began."""
        cdef Pool* pool = &self.pools[tier][mined]
        cdef const uint8_t* tiers = self.tiers
        cdef const uint8_t* mines = self.solver.referee.mines
        cdef uint8_t* flags = self.flags
        cdef Py_ssize_t size = self.solver.known.size, cell
        if pool.count == UNLISTED:
            for cell in range(size):
                flags[cell] = (tiers[cell] == tier) & (mines[cell] == mined)
            pool.count = simd.list_flags(flags, size, pool.cells)
        return pool

    cdef void settle(self, int site, bint fill_on_tie) noexcept nogil:
        cdef Knowledge* known = &self.solver.known
        cdef int step, surplus = 0
        if known.state[site] == MINE:
            if self.mined[site]:
                self.trade(site, site)
            return
        for step in known.offsets:
            if known.state[site + step] == UNDECIDED:
                surplus += 2 * self.mined[site + step] - 1
        cdef bint fill = surplus > 0 or (
            surplus == 0 and fill_on_tie and self.pool(UNSEEN, True).count > 0
        )
        for step in known.offsets:
            if known.state[site + step] == UNDECIDED and self.mined[site + step] != fill:
                self.trade(site + step, site)

    cdef void trade(self, int cell, int site) noexcept nogil:
        cdef Knowledge* known = &self.solver.known
        cdef bint wanted = not self.mined[cell]
        cdef int tier, other
        for tier in range(2):
            while self.pool(tier, wanted).count:
                other = self.take(&self.pools[tier][wanted], wanted)
                if self.mined[other] == wanted and (
                    abs(row_of(known, other) - row_of(known, site)) > 1
                    or abs(col_of(known, other) - col_of(known, site)) > 1
                ):
                    self.toggle(cell)
                    self.toggle(other)
                    return

    cdef int take(self, Pool* pool, bint mined) noexcept nogil:
        cdef int stride = self.solver.known.stride, _candidate, place, score, cell
        cdef int best = 0, best_score = -5
        cdef const uint8_t* grid = self.mined
        for _candidate in range(CANDIDATES):
            place = below(&self.rng, pool.count)
            cell = pool.cells[place]
            score = grid[cell - stride] + grid[cell - 1] + grid[cell + 1] + grid[cell + stride]
            score = score if mined else -score
            if score > best_score:
                best, best_score = place, score
        cell = pool.cells[best]
        pool.count -= 1
        pool.cells[best] = pool.cells[pool.count]
        return cell

    cdef void toggle(self, int cell) noexcept nogil:
        self.mined[cell] ^= 1
        self.mask[in_rows(&self.solver.known, cell)] = self.mined[cell]

    cdef void resume(self) noexcept nogil:
        """Go on over the new numbers. A cell that changed is covered again."""
        cdef Knowledge* known = &self.solver.known
        cdef const uint8_t* state = known.state
        cdef uint8_t* numbers = self.solver.referee.numbers
        cdef int8_t* shown = <int8_t*>self.flags
        cdef Py_ssize_t size = known.size, width = known.width, row, cell
        cdef uint8_t number, is_mine, is_open
        deal(&self.solver.referee, self.mask)
        for cell in range(size):
            number = numbers[cell]
            is_mine = (state[cell] == MINE) & (number >= MINED)
            is_open = (state[cell] == OPEN) & (number < MINED)
            shown[cell] = number if is_open else FLAG if is_mine else HIDDEN
            numbers[cell] = number | SHOWN if is_open else number
        for row in range(known.height):
            memcpy(self.position + row * width, shown + cell_at(known, row, 0), width)
        load(known, self.position, self.mines, True)
        self.solver.referee.safe_left -= known.opened
