import numpy as np
from numpy.typing import NDArray

from deminer._kernel.core.adviser import Adviser

_Cell = tuple[int, int]

class EfficientPlayer(Adviser):
    def rank_with(self, weights: NDArray[np.float32]) -> None: ...
    def choose(
        self, cells: NDArray[np.int8], chances: NDArray[np.float64]
    ) -> tuple[int, _Cell, _Cell]: ...
    def play_many(
        self,
        masks: NDArray[np.uint8],
        first_click: _Cell,
        endings: NDArray[np.uint8],
        guess_counts: NDArray[np.int32],
        click_counts: NDArray[np.int32],
    ) -> None: ...
    def trace(
        self, mask: NDArray[np.uint8], first_click: _Cell
    ) -> tuple[bool, list[tuple[int, _Cell, int | None]]]: ...
