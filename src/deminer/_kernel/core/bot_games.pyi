from typing import final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.core.solver import Solver

@final
class BotGames(Solver):
    def set_up(
        self,
        masks: NDArray[np.uint8],
        first_click: tuple[int, int] | None,
        cells: NDArray[np.int8] | None,
        seats: int,
        guesses_only: bool,
        endings: NDArray[np.uint8],
        guess_counts: NDArray[np.int32],
        forfeits: NDArray[np.uint8],
    ) -> None: ...
    def turn(
        self,
        clicks: NDArray[np.int64],
        games: NDArray[np.int64],
        cells: NDArray[np.int8],
        chances: NDArray[np.float64] | None,
    ) -> int: ...
