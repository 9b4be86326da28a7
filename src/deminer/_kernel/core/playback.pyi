import numpy as np
from numpy.typing import NDArray

from deminer._kernel.mouse import Events
from deminer._kernel.types import Cells, Mask

def play(
    mask: Mask,
    events: Events,
    cells: Cells,
    effects: NDArray[np.uint8],
    square: int,
    marks: bool,
    left_chords: bool,
) -> tuple[int, int, int, int, int, int, int, float]: ...
