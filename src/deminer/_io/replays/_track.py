"""Where the pointer went."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deminer._kernel import mouse
from deminer._kernel.checks import frozen
from deminer._kernel.mouse import Events


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    """The mouse after each event, as read-only arrays of one length."""

    milliseconds: NDArray[np.int64]  # from the first reveal, and so negative before it
    x: NDArray[np.float64]  # in cells from the board's left edge; it may lie off the board
    y: NDArray[np.float64]
    left: NDArray[np.bool_]  # whether the button is held
    right: NDArray[np.bool_]
    middle: NDArray[np.bool_]


def track_of(events: Events, square: int) -> Track:
    placeless = np.isin(events[:, mouse.KIND], (mouse.EARLY_FLAG, mouse.SWITCH_MARKS))
    time, kinds, x, y = events[~placeless].T
    kinds = np.where(kinds == mouse.SHIFT_LEFT_DOWN, mouse.LEFT_DOWN, kinds)

    def is_held(down: int, up: int) -> NDArray[np.bool_]:
        changes = np.where((kinds == down) | (kinds == up), np.arange(len(kinds)), 0)
        return frozen(kinds[np.maximum.accumulate(changes)] == down)

    return Track(
        frozen(time),
        frozen(x / square),
        frozen(y / square),
        is_held(mouse.LEFT_DOWN, mouse.LEFT_UP),
        is_held(mouse.RIGHT_DOWN, mouse.RIGHT_UP),
        is_held(mouse.MIDDLE_DOWN, mouse.MIDDLE_UP),
    )
