"""Estimates what each cell is worth to a player who saves clicks."""

cimport cython
from libc.stdlib cimport calloc, free

from deminer._kernel.core.base.adjacency cimport ring_size, stencil_to_ring
from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.boards.field cimport FLAG


cdef enum:  # the planes that only this module reads
    IS_NUMBER = PLANES
    IS_UNPROVED
    IS_SAFE
    IS_BARE
    IS_MINE
    RISK  # of an unproved cell, and else 0
    SAFETY  # of a covered cell, and else 0
    MINES_AROUND
    SAVING  # the clicks that a chord beside the cell saves on it
    IS_SURE
    WEIGHT  # the most that a chord's chance may be
    UNCHORDED
    SCRATCH
    ALL_PLANES


cdef enum:
    STEPS = 1024  # Chances are rounded to multiples of 1 / STEPS.
    ROUNDS = 4  # of the mean field


@cython.final
cdef class Outlook:
    def __cinit__(self, int height, int width):
        cdef int direction, place
        self.height, self.width, self.stride = height, width, width + 2
        self.size = (height + 4) * self.stride + 4
        self.planes = <float*>calloc(self.size, ALL_PLANES * sizeof(float) + 2)
        if self.planes == NULL:
            raise MemoryError
        self.kinds = <uint8_t*>plane(self, ALL_PLANES)
        self.numbers = <int8_t*>self.kinds + self.size
        for direction in range(8):
            place = direction + (direction >= 4)
            self.offsets[direction] = (place // 3 - 1) * self.stride + place % 3 - 1

    def __dealloc__(self):
        free(self.planes)

    cdef void load(self, const int8_t* cells, const double* chances) noexcept nogil:
        cdef Py_ssize_t row, index, cell, size = self.size
        cdef float* planes = self.planes
        cdef double total = 0
        cdef float risk
        cdef int safe = 0, unproved = 0
        cdef CellKind kind
        for row in range(self.height):
            cell = (row + 2) * self.stride + 2
            for index in range(row * self.width, (row + 1) * self.width):
                risk = 0
                if cells[index] >= 0:
                    kind = NUMBER
                elif chances[index] == 0:
                    kind = SAFE_CELL
                elif chances[index] == 1:
                    kind = FLAGGED_MINE if cells[index] == FLAG else BARE_MINE
                else:
                    kind, risk = UNPROVED, _rounded(chances[index])
                self.kinds[cell], self.numbers[cell] = kind, cells[index]
                planes[IS_NUMBER * size + cell] = kind == NUMBER
                planes[IS_UNPROVED * size + cell] = kind == UNPROVED
                planes[IS_SAFE * size + cell] = kind == SAFE_CELL
                planes[IS_BARE * size + cell] = kind == BARE_MINE
                planes[IS_MINE * size + cell] = kind >= BARE_MINE
                planes[RISK * size + cell] = risk
                planes[SAFETY * size + cell] = (kind == SAFE_CELL) + (kind == UNPROVED) - risk
                safe += kind == SAFE_CELL
                unproved += kind == UNPROVED
                total += risk
                cell += 1
        self.safe_count, self.unproved_count = safe, unproved
        self.density = total / max(unproved, 1)

    cdef void survey(self) noexcept nogil:
        _add_around(self, IS_UNPROVED, UNPROVED_AROUND)
        _add_around(self, IS_SAFE, SAFE_AROUND)
        _add_around(self, IS_BARE, BARE_AROUND)
        _add_around(self, IS_MINE, MINES_AROUND)
        _add_around(self, RISK, RISK_AROUND)
        _most_around(self, RISK, MOST_RISK)
        _find_clear(self)
        _find_worth(self)
        _find_premiums(self)
        _find_information(self)
        _share_out(self, IS_SURE, GAIN_AMONG_SURE, LEFT_BY_SURE)
        _share_out(self, WEIGHT, GAIN_AMONG_ANY, LEFT_BY_ANY)


cdef inline float _rounded(double chance) noexcept nogil:
    """The offset is no simple fraction, so the last bits of a count do not tip the rounding."""
    return <float>min(max(<int>(chance * <int>STEPS + 0.4142135623), 1), STEPS - 1) / <int>STEPS


cdef inline float _less(float share) noexcept nogil:
    """1 - share. Cython would write a literal 1 as a double, and so widen all that follows."""
    return <float>1 - share


cdef void _find_clear(Outlook outlook) noexcept nogil:
    cdef float* clear = plane(outlook, CLEAR)
    cdef float* discount = plane(outlook, SCRATCH)
    cdef float* progress = plane(outlook, PROGRESS)
    cdef float* unshared = plane(outlook, UNSHARED)
    cdef const float* risk = plane(outlook, RISK)
    cdef const float* safety = plane(outlook, SAFETY)
    cdef const float* unproved = plane(outlook, UNPROVED_AROUND)
    cdef Py_ssize_t cell
    for cell in range(outlook.size):
        discount[cell] = _less(risk[cell])
    _multiply_around(outlook, SCRATCH, CLEAR)
    for cell in range(outlook.size):
        clear[cell] *= safety[cell]
        discount[cell] = 1
    for cell in range(outlook.size):
        progress[cell], unshared[cell] = 0, unproved[cell]
    for cell in range(outlook.size):
        if outlook.kinds[cell] == NUMBER and unproved[cell]:
            _heed_clue(outlook, cell)
    for cell in range(outlook.size):
        clear[cell] *= discount[cell]


cdef void _heed_clue(Outlook outlook, Py_ssize_t clue) noexcept nogil:
    """Correct the covered cells that share unproved neighbours with a clue."""
    cdef float* discount = plane(outlook, SCRATCH)
    cdef float* progress = plane(outlook, PROGRESS)
    cdef float* unshared = plane(outlook, UNSHARED)
    cdef const float* mines = plane(outlook, MINES_AROUND)
    cdef double risks[8]
    cdef double expected, all_safe, rest_mined, most, own, chance
    cdef unsigned ring = 0, shared, bits
    cdef bint could_be_zero
    cdef int need = outlook.numbers[clue] - <int>mines[clue], direction, row, col, rest
    cdef Py_ssize_t cell
    for direction in range(8):
        cell = clue + outlook.offsets[direction]
        ring |= (outlook.kinds[cell] == UNPROVED) << direction
        risks[direction] = plane(outlook, RISK)[cell]
    if not 0 < need < ring_size(ring):
        return
    for row in range(5):
        for col in range(5):
            cell = clue + (row - 2) * outlook.stride + col - 2
            could_be_zero = outlook.kinds[cell] == UNPROVED and not mines[cell]
            if outlook.kinds[cell] != SAFE_CELL and not could_be_zero:
                continue
            # The cell's 3x3 block, in a stencil whose corner is three steps from the clue.
            shared = ring & stencil_to_ring(0x070707ULL << (8 * row + col) >> 18)
            if not shared:
                continue
            expected, all_safe, rest_mined, bits = 0, 1, 1, shared
            while bits:
                expected += risks[lowest_bit(bits)]
                all_safe *= 1 - risks[lowest_bit(bits)]
                bits &= bits - 1
            rest = ring_size(ring ^ shared)
            most = 0 if rest < need else max(1 - expected / min(need, ring_size(shared)), 0)
            discount[cell] = min(discount[cell], <float>(most / all_safe))
            if outlook.kinds[cell] == SAFE_CELL:
                own = plane(outlook, UNPROVED_AROUND)[cell] - ring_size(shared)
                unshared[cell] = min(unshared[cell], <float>own)
                if own and rest <= need:
                    bits = ring ^ shared
                    while bits:
                        rest_mined *= risks[lowest_bit(bits)]
                        bits &= bits - 1
                    chance = rest_mined * plane(outlook, CLEAR)[cell] / all_safe
                    progress[cell] = max(progress[cell], <float>chance)


cdef void _find_worth(Outlook outlook) noexcept nogil:
    cdef float* zero = plane(outlook, ZERO)
    cdef float* worth = plane(outlook, WORTH)
    cdef const float* zeros = plane(outlook, SCRATCH)
    cdef const float* clear = plane(outlook, CLEAR)
    cdef const float* mines = plane(outlook, MINES_AROUND)
    cdef const float* safety = plane(outlook, SAFETY)
    cdef float lone, one = 1
    cdef Py_ssize_t cell
    for cell in range(outlook.size):
        zero[cell] = clear[cell] * max(_less(mines[cell]), 0)
    _add_around(outlook, ZERO, SCRATCH)
    _most_around(outlook, ZERO, WORTH)
    for cell in range(outlook.size):
        lone = _less(max(worth[cell], zero[cell])) / (one + zeros[cell] - worth[cell])
        worth[cell] = safety[cell] * lone + zero[cell] / (one + zeros[cell])
    _add_around(outlook, WORTH, WORTH_AROUND)


cdef void _find_premiums(Outlook outlook) noexcept nogil:
    cdef float* saving = plane(outlook, SAVING)
    cdef float* quick = plane(outlook, QUICK_CHORD)
    cdef float* is_sure = plane(outlook, IS_SURE)
    cdef float* weight = plane(outlook, WEIGHT)
    cdef float* scratch = plane(outlook, SCRATCH)
    cdef const float* is_number = plane(outlook, IS_NUMBER)
    cdef const float* is_safe = plane(outlook, IS_SAFE)
    cdef const float* safety = plane(outlook, SAFETY)
    cdef const float* unproved = plane(outlook, UNPROVED_AROUND)
    cdef Py_ssize_t cell, size = outlook.size
    cdef const float* planes = outlook.planes
    for cell in range(size):
        saving[cell] = (
            planes[WORTH * size + cell] - planes[RISK * size + cell] - planes[IS_BARE * size + cell]
        )
    _add_around(outlook, SAVING, PREMIUM)
    for cell in range(size):
        quick[cell] = planes[CLEAR * size + cell] * max(
            planes[SAFE_AROUND * size + cell] + unproved[cell] - planes[BARE_AROUND * size + cell]
            - <float>1, 0
        )
    for cell in range(size):
        is_sure[cell] = (is_number[cell] + is_safe[cell]) * max(_less(unproved[cell]), 0)
    for cell in range(size):
        weight[cell] = <float>0.4 * is_sure[cell] + <float>0.6 * (is_number[cell] + safety[cell])
    for cell in range(size):
        scratch[cell] = is_number[cell] * is_sure[cell]
    _best_around(outlook, BEST_READY)
    for cell in range(size):
        scratch[cell] = is_number[cell] * _less(is_sure[cell])
    _best_around(outlook, BEST_PENDING)
    for cell in range(size):
        scratch[cell] = is_safe[cell]
    _best_around(outlook, BEST_SAFE)
    for cell in range(size):
        scratch[cell] = safety[cell] - is_safe[cell]
    _best_around(outlook, BEST_UNPROVED)


cdef void _best_around(Outlook outlook, int target) noexcept nogil:
    """The best premium of a neighbour, each weighted by SCRATCH."""
    cdef float* scratch = plane(outlook, SCRATCH)
    cdef const float* premium = plane(outlook, PREMIUM)
    cdef Py_ssize_t cell
    for cell in range(outlook.size):
        scratch[cell] *= max(premium[cell] + <float>1, 0)
    _most_around(outlook, SCRATCH, target)


cdef void _find_information(Outlook outlook) noexcept nogil:
    cdef float* scratch = plane(outlook, SCRATCH)
    cdef const float* rival = plane(outlook, RIVAL_PROGRESS)
    cdef const float* is_unproved = plane(outlook, IS_UNPROVED)
    cdef const float* is_safe = plane(outlook, IS_SAFE)
    cdef const float* pending = plane(outlook, BEST_PENDING)
    cdef const float* safe = plane(outlook, SAFE_AROUND)
    cdef const float* clear = plane(outlook, CLEAR)
    cdef const float* progress = plane(outlook, PROGRESS)
    cdef Py_ssize_t cell
    for cell in range(outlook.size):
        scratch[cell] = is_unproved[cell] * pending[cell]
    _add_around(outlook, SCRATCH, UNLOCKED)
    for cell in range(outlook.size):
        scratch[cell] = is_unproved[cell] / max(safe[cell], 1)
    _add_around(outlook, SCRATCH, INFORMED)
    for cell in range(outlook.size):
        scratch[cell] = is_safe[cell] * max(clear[cell], progress[cell])
    _most_around(outlook, SCRATCH, RIVAL_PROGRESS)
    for cell in range(outlook.size):
        scratch[cell] = is_unproved[cell] * rival[cell]
    _most_around(outlook, SCRATCH, RIVAL_PROGRESS)


cdef void _share_out(Outlook outlook, int weights, int gains, int lefts) noexcept nogil:
    """Let the chords compete for cells and share flags: a mean field, damped by a half."""
    cdef float* unchorded = plane(outlook, UNCHORDED)
    cdef float* scratch = plane(outlook, SCRATCH)
    cdef float* gain = plane(outlook, gains)
    cdef const float* left = plane(outlook, lefts)
    cdef const float* weight = plane(outlook, weights)
    cdef const float* saving = plane(outlook, SAVING)
    cdef const float* premium = plane(outlook, PREMIUM)
    cdef Py_ssize_t cell
    cdef float chorded, half = 0.5
    cdef int _
    for cell in range(outlook.size):
        unchorded[cell], gain[cell] = 1, premium[cell]
    for _ in range(ROUNDS):
        for cell in range(outlook.size):
            chorded = weight[cell] * min(max(half * gain[cell] - <float>0.1, 0), 1)
            unchorded[cell] = half * (unchorded[cell] + _less(chorded))
        _multiply_around(outlook, UNCHORDED, lefts)
        for cell in range(outlook.size):
            scratch[cell] = saving[cell] * left[cell]
        _add_around(outlook, SCRATCH, gains)
        for cell in range(outlook.size):
            gain[cell] /= unchorded[cell]


cdef void _add_around(Outlook outlook, int source, int target) noexcept nogil:
    cdef const float* at = plane(outlook, source)
    cdef float* out = plane(outlook, target)
    cdef Py_ssize_t down = outlook.stride, cell
    for cell in range(2 * down + 2, outlook.size - 2 * down - 4):
        out[cell] = (
            at[cell - down - 1] + at[cell - down] + at[cell - down + 1] + at[cell - 1]
            + at[cell + 1] + at[cell + down - 1] + at[cell + down] + at[cell + down + 1]
        )


cdef void _multiply_around(Outlook outlook, int source, int target) noexcept nogil:
    cdef const float* at = plane(outlook, source)
    cdef float* out = plane(outlook, target)
    cdef Py_ssize_t down = outlook.stride, cell
    for cell in range(2 * down + 2, outlook.size - 2 * down - 4):
        out[cell] = (
            at[cell - down - 1] * at[cell - down] * at[cell - down + 1] * at[cell - 1]
            * at[cell + 1] * at[cell + down - 1] * at[cell + down] * at[cell + down + 1]
        )


cdef void _most_around(Outlook outlook, int source, int target) noexcept nogil:
    cdef const float* at = plane(outlook, source)
    cdef float* out = plane(outlook, target)
    cdef Py_ssize_t down = outlook.stride, cell
    for cell in range(2 * down + 2, outlook.size - 2 * down - 4):
        out[cell] = max(
            at[cell - down - 1], at[cell - down], at[cell - down + 1], at[cell - 1],
            at[cell + 1], at[cell + down - 1], at[cell + down], at[cell + down + 1]
        )
