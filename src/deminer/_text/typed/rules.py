"""What the rules of the game say of a reading."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel import backend
from deminer._kernel.sides import Cut, extend
from deminer._kernel.types import Cells, Mask

_BUDGET: Final = 0.02  # A wrong reading fails early; one that is too hard to count passes.


def around(where: Mask) -> NDArray[np.uint8]:
    """How many of each cell's neighbours are marked."""
    numbers = np.empty(where.shape, np.uint8)
    backend.grid.count_neighbours(np.ascontiguousarray(where), numbers)
    return numbers


def is_whole_board(cells: Cells) -> bool:
    """Whether the numbers are those of a mine in every cell that is not open."""
    return not wrong_numbers(cells).any()


def wrong_numbers(cells: Cells) -> Mask:
    """The numbers that are wrong if every cell that is not open holds a mine."""
    wrong: Mask = (cells >= 0) & (around(cells < 0) != cells)
    return wrong


def has_unopened_blank(cells: Cells) -> bool:
    """Whether a blank has a covered neighbour, which a game would have opened."""
    return bool(around(cells < 0)[cells == 0].any())


def starved_clues(cells: Cells, cut: Cut) -> int:
    """How many clues have too few covered neighbours."""
    cells, _ = extend(cells, cut)
    return int(np.count_nonzero(around(cells < 0) < cells))


def fits(cells: Cells, mines: int | None, cut: Cut = ()) -> bool:
    """Whether some layout meets every clue, and the total if there is one."""
    if mines is None:
        cells, _ = extend(cells, cut)
        return backend.analysis.follow_clues(cells, False, np.empty(cells.shape, np.uint8)) is None
    if not 0 <= mines <= np.count_nonzero(cells < 0):
        return False
    return backend.analysis.analyse(cells, mines, False, _BUDGET, np.empty(cells.shape)) is not None
