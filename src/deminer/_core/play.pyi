import numpy as np
from numpy.typing import NDArray

from deminer._core.solver import Solver

_Cell = tuple[int, int]

class Player(Solver):
    def guess(self, cells: NDArray[np.int8], mines: int) -> tuple[_Cell, float, float | None]: ...
    def play_many(
        self,
        masks: NDArray[np.uint8],
        first_click: _Cell | None,
        cells: NDArray[np.int8] | None,
        won: NDArray[np.uint8],
        guess_counts: NDArray[np.int32],
    ) -> None: ...
    def trace(
        self, mask: NDArray[np.uint8], first_click: _Cell
    ) -> tuple[bool, list[_Cell], list[_Cell]]: ...
