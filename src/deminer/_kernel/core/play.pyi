import numpy as np
from numpy.typing import NDArray

from deminer._kernel.core.adviser import Adviser

_Cell = tuple[int, int]

def add_positions(
    positions: bytearray,
    masks: NDArray[np.uint8],
    first_click: _Cell,
    clicks: NDArray[np.int64],
    counts: NDArray[np.int32],
) -> None: ...

class Player(Adviser):
    def play_many(
        self,
        masks: NDArray[np.uint8],
        first_click: _Cell | None,
        cells: NDArray[np.int8] | None,
        endings: NDArray[np.uint8],
        guess_counts: NDArray[np.int32],
    ) -> None: ...
    def record_many(
        self,
        masks: NDArray[np.uint8],
        first_click: _Cell,
        guesses_only: bool,
        endings: NDArray[np.uint8],
        counts: NDArray[np.int32],
    ) -> tuple[bytes | bytearray, bytes]: ...
    def score_many(
        self, masks: NDArray[np.uint8], first_click: _Cell, scores: NDArray[np.float64]
    ) -> None: ...
    def trace(
        self, mask: NDArray[np.uint8], first_click: _Cell
    ) -> tuple[bool, list[_Cell], dict[_Cell, int]]: ...
