import numpy as np
from numpy.typing import NDArray

def measure(mask: NDArray[np.bool_]) -> tuple[int, int, int, int]: ...
