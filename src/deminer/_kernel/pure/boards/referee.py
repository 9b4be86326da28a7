"""The game that a solver plays against. It alone sees the board, and says won or lost."""

import numpy as np

from deminer._kernel.pure.grid import numbers_of
from deminer._kernel.types import Cell, Mask


class Referee:
    def __init__(self, mask: Mask, opened: Mask) -> None:
        self._mask, self.opened = mask, opened.copy()
        self._numbers = numbers_of(mask)
        self._safe_left = int(np.count_nonzero(~(mask | opened)))

    @property
    def is_won(self) -> bool:
        return self._safe_left == 0

    def reveal(self, cell: Cell) -> int | None:
        """Open a cell, with no flood, and return its number: None if it is a mine."""
        if self._mask[cell]:
            return None
        self._safe_left -= not self.opened[cell]
        self.opened[cell] = True
        return int(self._numbers[cell])
