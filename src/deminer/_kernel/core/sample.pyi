import numpy as np
from numpy.typing import NDArray

def sample(
    cells: NDArray[np.int8], mines: int, budget: float, seed: int, out: NDArray[np.uint8]
) -> bool | None: ...
