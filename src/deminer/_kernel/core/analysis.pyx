"""Analysis of positions, for the Python layer."""

from libc.math cimport INFINITY, NAN, log10
from libc.stdint cimport int64_t, int8_t, uint8_t
from libc.string cimport memcpy, memset

from deminer._kernel.core.base.number cimport Wide
from deminer._kernel.core.counting.fragment cimport infer_fragment
from deminer._kernel.core.counting.inference cimport (
    EXACT, IMPOSSIBLE, infer, infer_from_clues, recount
)
from deminer._kernel.core.guessing.chance_node cimport ChanceNode, expand_move
from deminer._kernel.core.logic.knowledge cimport EXPLODED, HIDDEN, cell_at, col_of, load, row_of
from deminer._kernel.core.memory cimport memory_of
from deminer._kernel.core.solver cimport Solver
from deminer._kernel.core.spare cimport keep_spare, take_spare


cdef inline Solver _borrow(int height, int width, double budget=1.0):
    cdef Solver solver = take_spare("analysis", height, width) if budget == 1 else None
    return Solver(height, width, budget) if solver is None else solver


cdef inline _give_back(Solver solver, double budget=1.0):
    if budget == 1:
        keep_spare("analysis", solver)


def analyse(cells, int mines, bint trust_flags, double budget, chances):
    cdef int height, width, outcome
    height, width = chances.shape
    cdef const int8_t* shown = <int8_t*>memory_of(cells, height * width, False)
    cdef double* risks = <double*>memory_of(chances, height * width * sizeof(double), True)
    cdef Solver solver = _borrow(height, width, budget)
    with nogil:
        load(&solver.known, shown, mines, trust_flags)
        outcome = infer(&solver.known, &solver.work, &solver.counts)
        if outcome != IMPOSSIBLE:
            solver.write_chances(shown, risks)
    verdict = _verdict(solver, outcome)
    _give_back(solver, budget)
    return verdict


def analyse_fragment(const int8_t[:, ::1] cells, tuple cut, double density, bint trust_flags,
                     double budget, double[:, ::1] chances):
    # A line of covered cells is added past each cut side, and left out of the answer.
    cdef size_t rows = cells.shape[0], cols = cells.shape[1], row, start
    cdef size_t top = "top" in cut, height = top + rows + ("bottom" in cut)
    cdef size_t left = "left" in cut, width = left + cols + ("right" in cut)
    cdef Solver solver = Solver(height, width, budget)
    cdef bytearray memory = bytearray(height * width * (sizeof(double) + 1))
    cdef double* all_chances = <double*><char*>memory
    cdef int8_t* all_cells = <int8_t*>(all_chances + height * width)
    cdef int outcome
    with nogil:
        memset(all_cells, HIDDEN, height * width)
        for row in range(rows):
            memcpy(all_cells + (top + row) * width + left, &cells[row, 0], cols)
        load(&solver.known, all_cells, 0, trust_flags)
        outcome = infer_fragment(&solver.known, &solver.work, &solver.counts, density)
        if outcome != IMPOSSIBLE:
            solver.write_chances(all_cells, all_chances)
            for row in range(rows):
                start = (top + row) * width + left
                memcpy(&chances[row, 0], all_chances + start, cols * sizeof(double))
    return _verdict(solver, outcome)


cdef object _verdict(Solver solver, int outcome):
    if outcome == IMPOSSIBLE:
        return None
    return outcome == EXACT, _log10(solver.counts.layouts)


cdef inline double _log10(Wide count) noexcept nogil:
    return log10(count.mantissa) + count.exponent * 256 * log10(2)


def analyse_stack(const int8_t[:, :, ::1] cells, const int64_t[::1] mines,
                  double[:, :, ::1] chances, uint8_t[::1] exact, double[::1] log10_layouts):
    cdef Solver solver = Solver(cells.shape[1], cells.shape[2])
    cdef Py_ssize_t index, cell
    cdef double* risks
    cdef int outcome
    with nogil:
        for index in range(cells.shape[0]):
            load(&solver.known, &cells[index, 0, 0], mines[index], False)
            outcome = infer(&solver.known, &solver.work, &solver.counts)
            exact[index], risks = outcome == EXACT, &chances[index, 0, 0]
            if outcome == IMPOSSIBLE:
                log10_layouts[index] = -INFINITY
                for cell in range(cells.shape[1] * cells.shape[2]):
                    risks[cell] = NAN
            else:
                log10_layouts[index] = _log10(solver.counts.layouts)
                solver.write_chances(&cells[index, 0, 0], risks)


def count_outcomes(const int8_t[:, ::1] cells, int mines, cell, double[::1] chances):
    cdef Solver solver = _borrow(cells.shape[0], cells.shape[1])
    cdef int place = cell_at(&solver.known, cell[0], cell[1])
    cdef bint counted
    with nogil:
        load(&solver.known, &cells[0, 0], mines, False)
        counted = infer(&solver.known, &solver.work, &solver.counts) == EXACT and (
            _count_numbers(solver, place, &chances[0])
        )
    _give_back(solver)
    return counted


def outcomes_stack(const int8_t[:, :, ::1] cells, const int64_t[::1] mines,
                   const int64_t[::1] clicks, double[:, ::1] chances, uint8_t[::1] counted):
    cdef int height = cells.shape[1], width = cells.shape[2], row, col, shown
    cdef Solver solver = Solver(height, width)
    cdef bytearray memory = bytearray(height * width * sizeof(double))
    cdef double* risks = <double*><char*>memory
    cdef Py_ssize_t index
    with nogil:
        for index in range(cells.shape[0]):
            load(&solver.known, &cells[index, 0, 0], mines[index], False)
            counted[index] = infer(&solver.known, &solver.work, &solver.counts) == EXACT
            if not counted[index]:
                continue
            solver.write_chances(&cells[index, 0, 0], risks)
            row, col = clicks[index] // width, clicks[index] % width
            shown = cells[index, row, col]
            if shown >= 0:
                chances[index, shown] = 1
            elif shown == EXPLODED or risks[clicks[index]] == 1:
                chances[index, 9] = 1
            else:
                chances[index, 9] = risks[clicks[index]]
                counted[index] = _count_numbers(
                    solver, cell_at(&solver.known, row, col), &chances[index, 0]
                )


cdef int _count_numbers(Solver solver, int cell, double* chances) except -1 nogil:
    """After an exact inference, write the chance of each number. False if that is too costly."""
    cdef ChanceNode node
    cdef int shown
    if recount(&solver.known, &solver.work, &solver.counts) != EXACT or not expand_move(
        &solver.known, &solver.work, &solver.counts, cell, solver.work.allowance // 4, &node
    ):
        return False
    for shown in range(9 - node.known_mines):
        chances[node.known_mines + shown] = node.chances[shown]
    return True


def follow_clues(const int8_t[:, ::1] cells, bint trust_flags, uint8_t[:, ::1] states):
    cdef Solver solver = Solver(cells.shape[0], cells.shape[1])
    cdef int outcome, row, col, conflict
    with nogil:
        load(&solver.known, &cells[0, 0], 0, trust_flags)
        outcome = infer_from_clues(&solver.known, &solver.work, &solver.counts)
        for row in range(cells.shape[0]):
            for col in range(cells.shape[1]):
                states[row, col] = solver.known.state[cell_at(&solver.known, row, col)]
    if outcome != IMPOSSIBLE:
        return None
    conflict = solver.known.conflict
    return row_of(&solver.known, conflict), col_of(&solver.known, conflict)
