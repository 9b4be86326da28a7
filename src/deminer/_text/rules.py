"""What the rules of the game say of a grid that was read."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel import backend
from deminer._kernel.sides import Cut, extend
from deminer._kernel.types import EXPLODED, Cell, Cells, Mask

_BUDGET: Final = 0.02  # A wrong reading fails early; one that is too hard to count passes.


def around(where: Mask) -> NDArray[np.int8]:
    """How many of each cell's neighbours are marked."""
    numbers = np.empty(where.shape, np.uint8)
    backend.grid.count_neighbours(np.ascontiguousarray(where), numbers)
    return numbers.view(np.int8)


def first_cell(where: Mask) -> Cell | None:
    row, col = divmod(int(where.argmax()), where.shape[1])
    return (row, col) if where[row, col] else None


def wrong_number(cells: Cells, mask: Mask) -> tuple[Cell, str] | None:
    """The first number that the mines contradict, with words for it."""
    numbers = around(mask)
    cell = first_cell((cells >= 0) & (cells != numbers))
    if cell is None:
        return None
    return cell, f"the cell shows {cells[cell]}, but the mines next to it number {numbers[cell]}"


def is_layout(cells: Cells, mines: int, mask: Mask) -> bool:
    """Whether the mask is one of the position's layouts."""
    return (
        mask.shape == cells.shape
        and np.count_nonzero(mask) == mines
        and not mask[cells >= 0].any()
        and bool(mask[cells == EXPLODED].all())
        and wrong_number(cells, mask) is None
    )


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


def unmet_clues(cells: Cells, cut: Cut) -> int:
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
