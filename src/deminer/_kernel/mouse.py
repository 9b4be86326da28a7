"""The mouse events that every replay comes down to, and what they can do to a game."""

from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

# A row for each event. Its place is in pixels from the board's top left.
Events: TypeAlias = NDArray[np.int64]
TIME, KIND, X, Y = range(4)

# The kinds. The first eight have the same numbers in EVF, and seven of them in RMV.
MOVE: Final = 1
LEFT_DOWN: Final = 2
LEFT_UP: Final = 3
RIGHT_DOWN: Final = 4
RIGHT_UP: Final = 5
MIDDLE_DOWN: Final = 6
MIDDLE_UP: Final = 7
EARLY_FLAG: Final = 8  # set before the recording began
SHIFT_LEFT_DOWN: Final = 13
SWITCH_MARKS: Final = 14  # Question marks go on or off. It has no place.

# The effects. The three after NOTHING change the position.
NOTHING, REVEALED, FLAGGED, CHORDED, CHORDED_IN_VAIN, UNMARKED = range(6)
