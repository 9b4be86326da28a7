"""The shortest way to clear a known board. `_kernel/chord_graph.py` states the problem."""

from typing import Final, NamedTuple

import numpy as np

from deminer._boards.clicking._bound import lower_bound
from deminer._boards.clicking._improve import cheapest, improve
from deminer._boards.clicking._moves import moves_of
from deminer._boards.grid import count_neighbours
from deminer._kernel import backend
from deminer._kernel.chord_graph import CLICK, COVERED, FIXED, FREE, OPEN, UNFLAGGED, ZERO
from deminer._kernel.types import FLAG, Action, Cell, Cells, Mask

# At a budget of 1. A unit of work takes the core some ten nanoseconds.
_WORK_PER_CELL: Final = 10_000
_LEAST_WORK: Final = 200_000_000
_MOST_WORK: Final = 1_500_000_000


class Chords(NamedTuple):
    """The best set of chords that a search found."""

    chosen: Mask  # as the grid of roles lies
    lower_bound: int  # on the clicks of any plan
    is_tabulated: bool  # The tabulation of the whole board ended, so these chords reach the bound.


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

    def prove(self, budget: float) -> tuple[int | None, int]:
        """The fewest clicks, if a tabulation of the whole board finds them, and its work."""
        graph = backend.chords.find_graph(self._roles)
        chosen, cost, work = cheapest(graph, self._work(budget) // 2)
        return None if chosen is None else self._clicks_made + graph.base + cost // CLICK, work

    def search(self, budget: float) -> Chords:
        graph, work = backend.chords.find_graph(self._roles), self._work(budget)
        best = cheapest(graph, work // 2)
        chosen = np.zeros(self._roles.shape, np.bool_)
        if best.chosen is not None:
            chosen.flat[graph.cells[best.chosen]] = True
            return Chords(chosen, self._clicks_made + graph.base + best.cost // CLICK, True)

        work -= best.work
        greedy = backend.chords.greedy_chords(self._mask)
        chosen[1:-1, 1:-1] = greedy.T if self._is_transposed else greedy
        clicks, spent = improve(self._roles, chosen, work // 2)
        least = lower_bound(graph, self._roles.shape, clicks, work - spent)
        return Chords(chosen, self._clicks_made + least, False)

    def moves(self, chords: Chords) -> list[tuple[Action, Cell]]:
        """The clicks that win with these chords."""
        if self._is_transposed:
            return self._first_moves + moves_of(self._roles.T, chords.chosen.T)
        return self._first_moves + moves_of(self._roles, chords.chosen)

    def _work(self, budget: float) -> int:
        return int(budget * min(max(_WORK_PER_CELL * self._mask.size, _LEAST_WORK), _MOST_WORK))
