"""The shortest way to clear a known board. `_kernel/chord_graph.py` states the problem."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deminer._boards.clicking._bound import lower_bound
from deminer._boards.clicking._improve import cheapest, improve
from deminer._boards.clicking._moves import moves_of
from deminer._boards.grid import count_neighbours
from deminer._kernel import backend
from deminer._kernel.chord_graph import (
    CLICK,
    COVERED,
    FIXED,
    FREE,
    MOST_SLOTS,
    OPEN,
    UNFLAGGED,
    ZERO,
)
from deminer._kernel.types import FLAG, Action, Cell, Cells, Mask
from deminer.errors import BudgetExceeded

# At a budget of 1. A unit of work takes the core some ten nanoseconds.
_WORK_PER_CELL: Final = 10_000
_LEAST_WORK: Final = 200_000_000
_MOST_WORK: Final = 1_500_000_000

_STRIPS_WORK_PER_CELL: Final = 1000  # for the first round of the bound, which is always made


class Chords(NamedTuple):
    """The best set of chords that a search found."""

    chosen: Mask  # as the grid of roles lies
    lower_bound: int  # on the clicks of any plan
    is_tabulated: bool  # The tabulation of the whole board ended, so these chords reach the bound.
    work: int  # or, if it did not end, about the most that the search can have done


class Clearing:
    """A board to clear: from its `cells` if they are given, and from a safe `first_click`."""

    def __init__(
        self, mask: Mask, cells: Cells | None = None, first_click: Cell | None = None
    ) -> None:
        self._mask = mask
        self._first_moves: list[tuple[Action, Cell]] = []
        grid = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), np.uint8)
        roles = grid[1:-1, 1:-1]
        roles[...] = COVERED | FREE
        roles[count_neighbours(mask) == 0] = COVERED | ZERO
        roles[mask] = UNFLAGGED
        if cells is not None:
            # A wrong flag must come off, and until then any chord beside it is idle or fatal.
            flags = cells == FLAG
            wrong = np.argwhere(flags & ~mask).tolist()
            self._first_moves += [("flag", (row, col)) for row, col in wrong]
            roles[flags & mask] = 0
            roles[cells >= 0] = OPEN | FREE
        self._clicks_made = len(self._first_moves)
        if first_click is not None:
            # To open a 0 is as if it were open, and chorded for that one click.
            self._first_moves.append(("reveal", first_click))
            is_zero = bool(roles[first_click] & ZERO)
            roles[first_click] = OPEN | (FIXED if is_zero else FREE)
            self._clicks_made += not is_zero
        # The tabulation goes row by row, and its cost grows fast with their length.
        self._is_transposed = mask.shape[1] > mask.shape[0]
        self._roles = grid.T.copy() if self._is_transposed else grid

    def allowance(self, budget: float) -> int:
        """The work that a budget stands for."""
        return int(budget * min(max(_WORK_PER_CELL * self._mask.size, _LEAST_WORK), _MOST_WORK))

    def prove(self, allowance: int) -> Chords:
        """The chords of the fewest clicks, by a tabulation of the whole board."""
        best, work = self._tabulate(allowance // 2)
        if best is not None:
            return best
        if work > allowance // 2:
            raise BudgetExceeded("the fewest clicks cannot be proved within the budget")
        raise BudgetExceeded("the board is too wide for any budget to prove the fewest clicks")

    def search(self, allowance: int) -> Chords:
        best, work = self._tabulate(allowance // 2)
        if best is not None:
            return best
        left, chosen = allowance - work, np.zeros(self._roles.shape, np.bool_)
        greedy = backend.chords.greedy_chords(self._mask)
        chosen[1:-1, 1:-1] = greedy.T if self._is_transposed else greedy
        clicks, spent = improve(self._roles, chosen, left // 2)
        graph = backend.chords.find_graph(self._roles)
        least = self._clicks_made + lower_bound(graph, self._roles.shape, clicks, left - spent)
        return Chords(chosen, least, False, allowance + _STRIPS_WORK_PER_CELL * self._mask.size)

    def clicks(self, chords: Chords) -> int:
        return chords.lower_bound if chords.is_tabulated else len(self.moves(chords))

    def moves(self, chords: Chords) -> list[tuple[Action, Cell]]:
        """The clicks that win with these chords."""
        if self._is_transposed:
            return self._first_moves + moves_of(self._roles.T, chords.chosen.T)
        return self._first_moves + moves_of(self._roles, chords.chosen)

    def _tabulate(self, allowance: int) -> tuple[Chords | None, int]:
        """With its work. A frontier that is too wide from one corner may fit from another."""
        chosen, work = np.zeros(self._roles.shape, np.bool_), 0
        for roles, chords in zip(_turns(self._roles), _turns(chosen), strict=True):
            graph = backend.chords.find_graph(np.ascontiguousarray(roles))
            best = cheapest(graph, allowance - work)
            work += best.work
            if best.chosen is not None:
                chords.flat[graph.cells[best.chosen]] = True
                clicks = self._clicks_made + graph.base + best.cost // CLICK
                return Chords(chosen, clicks, True, work), work
            if work > allowance:
                break
        return None, work


def _turns(grid: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """The grid, and then its other turns and mirror images whose rows a frontier may span."""
    yield grid
    for view, down, across in islice(product((grid, grid.T), (1, -1), (1, -1)), 1, None):
        if view.shape[1] <= MOST_SLOTS:
            yield view[::down, ::across]
