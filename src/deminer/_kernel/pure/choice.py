"""A strategy's move and its risk, from one inference on the position."""

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.pure.adviser import Adviser
from deminer._kernel.pure.counting.inference import infer
from deminer._kernel.pure.guessing.safest import safest_cell
from deminer._kernel.pure.logic.knowledge import Contradiction, Knowledge
from deminer._kernel.steps import GuessSource
from deminer._kernel.types import EXPLODED, FLAG, Cell, Cells


class Chooser(Adviser):
    def choose(self, cells: bytes, mines: int) -> tuple[Cell, float, bool, None, int] | None:
        """`_move`, whether it is flagged, the chance to win if known, and a guess's source."""
        grid = np.frombuffer(cells, np.int8).reshape(self._shape)
        if (move := self._move(grid, mines)) is None:
            return None
        return *move, grid.item(move[0]) == FLAG, None, GuessSource.SAFEST

    def _move(self, cells: Cells, mines: int) -> tuple[Cell, float] | None:
        """The first safe cell, unflagged if one is, or else the guess; and its risk.

        None if the position is untouched, over, impossible or too hard to count.
        """
        if (cells == EXPLODED).any() or (cells < 0).all():
            return None
        known = Knowledge(cells, mines)
        try:
            counts = infer(known, self._budget)
        except Contradiction:
            return None
        if counts.exact is None:
            return None
        if known.safe:
            return min(known.safe, key=lambda cell: (cells[cell] == FLAG, cell)), 0.0
        if known.is_cleared:
            return None
        cell = safest_cell(known, counts)
        return cell, counts.chances[cell]

    def choose_many(
        self,
        cells: Cells,
        mines: NDArray[np.int64],
        moves: NDArray[np.int64],
        risks: NDArray[np.float64],
    ) -> None:
        """Fill in each position's move, as an index in rows or -1 for None, and its risk."""
        for index, total in enumerate(mines.tolist()):
            (row, col), risks[index] = self._move(cells[index], total) or ((0, -1), np.nan)
            moves[index] = row * cells.shape[2] + col
