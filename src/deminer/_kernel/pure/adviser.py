"""Answers questions about a position: where to guess, and what each move is worth."""

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.pure.counting.diagram import Budget, TooCostly
from deminer._kernel.pure.counting.inference import infer
from deminer._kernel.pure.guessing.endgame import Endgame
from deminer._kernel.pure.guessing.fifty_fifties import fifty_fifty_of
from deminer._kernel.pure.guessing.layouts import list_layouts
from deminer._kernel.pure.guessing.safest import safest_cell
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.steps import GuessSource
from deminer._kernel.types import Cell, Cells


class Adviser:
    """For positions of one shape. Only the core has the networks, and so the estimates."""

    def __init__(self, height: int, width: int, budget: float = 1.0) -> None:
        self._shape, self._budget = (height, width), budget

    def guess(self, cells: Cells, mines: int) -> tuple[Cell, float | None, GuessSource]:
        """Where no move is safe: the guess, the chance to win if known, and who chose."""
        known = Knowledge(cells, mines)
        return safest_cell(known, infer(known, self._budget)), None, GuessSource.SAFEST

    def study(self, cells: Cells, mines: int) -> bool:
        """Take up a position for the methods below. Returns whether it was counted exactly."""
        self._known = Knowledge(cells, mines)
        infer(self._known, self._budget)
        self._counts = infer(self._known, self._budget)  # of just the undecided cells
        return self._counts.exact is not None

    def fifty_fifties(self, labels: NDArray[np.int32]) -> int:
        """Label the cells of the unavoidable 50/50s 1, 2, ..., and return how many there are."""
        labels.fill(0)
        count = 0
        for cell in sorted(self._known.undecided):
            if not labels[cell] and (cells := fifty_fifty_of(self._known, self._counts, cell)):
                count += 1
                labels[tuple(np.transpose(cells))] = count
        return count

    def solve_moves(
        self,
        clicks: NDArray[np.int64],
        breadth: int,
        work: int,
        values: NDArray[np.float64],
        dead: NDArray[np.uint8],
    ) -> bool | None:
        """Fill in each click's chance to win, and whether it is dead. Clicks are indices in rows.

        Returns whether the values are exact, or None if the work does not suffice. The core tries
        only `breadth` moves in each later position; this always tries them all.
        """
        known, count, budget = self._known, self._counts.exact, Budget(work)
        if count is None:
            return None
        interior = [cell for cell in sorted(known.undecided) if not known.clues_beside(cell)]
        try:
            layouts = list_layouts(count.diagrams, interior, known.mines_left, budget)
            game = Endgame(known, known.undecided | known.safe, layouts, budget)
            for index, click in enumerate(clicks.tolist()):
                cell = divmod(click, known.width)
                values[index] = game.wins_after(game.everything, cell) / len(layouts)
                dead[index] = len(game.split(game.everything, cell)) == 1
        except TooCostly:
            return None
        return True
