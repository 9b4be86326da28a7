from typing import final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.core.adviser import Adviser

@final
class Chooser(Adviser):
    def choose(
        self, cells: bytes, mines: int
    ) -> tuple[tuple[int, int], float, bool, float | None, int] | None: ...
    def choose_many(
        self,
        cells: NDArray[np.int8],
        mines: NDArray[np.int64],
        moves: NDArray[np.int64],
        risks: NDArray[np.float64],
    ) -> None: ...
