"""Type aliases and the values of a position's cells."""

from typing import Final, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cell: TypeAlias = tuple[int, int]
Mask: TypeAlias = NDArray[np.bool_]
Cells: TypeAlias = NDArray[np.int8]
Action: TypeAlias = Literal["reveal", "flag", "chord"]
Start: TypeAlias = Literal["safe", "opening", "any"]
Logic: TypeAlias = Literal["single", "pairs", "full"]

HIDDEN: Final = -1
FLAG: Final = -2
EXPLODED: Final = -3
