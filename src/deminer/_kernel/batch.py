"""The state of many games, as the arrays that the back ends step in one call."""

from enum import IntEnum
from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.types import HIDDEN, Cells, Mask

# `core/vector.pyx` and `core/boards/field.h` repeat the numbers of this file.
PADDING: Final = -4  # in `cells`, past the edge of a board
MINE: Final = 9  # in `numbers`
NO_ACTION: Final = -1  # The game sits this call out.


class Event(IntEnum):
    """What a step did to a game."""

    NOTHING = 0
    WASTED = 1
    PROGRESS = 2
    WIN = 3
    LOSS = 4


class Batch:
    """Games in grids of one shape. A smaller board lies at the top left of its grid.

    The back ends keep hold of the arrays, so these are written to and never replaced.
    """

    def __init__(self, count: int, height: int, width: int, most_clicks: int) -> None:
        self.most_clicks = most_clicks  # A game also ends after a click for each of its cells.
        self.cells = np.full((count, height, width), HIDDEN, np.int8)
        self.numbers = np.zeros(self.cells.shape, np.int8)  # They mean nothing while `fresh`.
        self.levels = np.zeros((count, 3), np.int32)  # height, width and mines
        self.next_levels = self.levels.copy()  # for the episodes to come
        self.fresh = np.ones(count, np.bool_)  # The mines wait for the first click.
        self.given = np.zeros(count, np.bool_)  # The board did not come from the seed.
        self.safe_left = np.zeros(count, np.int32)
        self.clicks = np.zeros(count, np.int32)
        self.seeds = np.zeros(count, np.uint64)
        self.episodes = np.zeros(count, np.uint64)  # the index of each game's board
        self.events = np.zeros(count, np.uint8)  # of the last step
        self.over = np.ones(count, np.bool_)

    def board(self, game: int) -> tuple[int, slice, slice]:
        """The index of a game's board in `cells` and `numbers`, without its padding."""
        height, width, _ = self.levels[game].tolist()
        return game, slice(height), slice(width)

    def lay(self, game: int, mask: Mask, numbers: NDArray[np.uint8]) -> None:
        """Put mines under a game's cells."""
        self.numbers[self.board(game)] = np.where(mask, MINE, numbers)

    def take_up(self, game: int, cells: Cells, mask: Mask, numbers: NDArray[np.uint8]) -> None:
        """Go on from a position that has no flags, over these mines."""
        self.levels[game] = *mask.shape, np.count_nonzero(mask)
        self.cells[game] = PADDING
        self.cells[self.board(game)] = cells
        self.lay(game, mask, numbers)
        self.safe_left[game] = np.count_nonzero((cells == HIDDEN) & ~mask)
        self.fresh[game], self.clicks[game], self.over[game] = False, 0, False
