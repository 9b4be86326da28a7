import numpy as np
from numpy.typing import NDArray

def count_neighbours(mask: NDArray[np.bool_], out: NDArray[np.uint8]) -> None: ...
