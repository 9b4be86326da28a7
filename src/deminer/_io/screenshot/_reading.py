"""What was read from a screenshot."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.checks import as_cell
from deminer._kernel.types import Cell
from deminer.position import Position


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """A position, what is doubtful in it, and where it lies in its picture.

    `doubtful` lists cells in reading order, and `notes` says in words what is doubted and why.
    `box` is the grid's left, top, right and bottom, in pixels; a grid that the picture clips may
    reach a little past it. `lost` says that the picture shows mines. `picture` is its RGB pixels.
    `counted` says that the total was read from the game's counter, and `may_be_whole` that sides
    are cut only because the picture does not show them to end.
    """

    position: Position
    doubtful: list[Cell]
    box: tuple[int, int, int, int]
    notes: list[str]
    lost: bool
    picture: NDArray[np.uint8] = field(repr=False)
    counted: bool = field(default=False, kw_only=True)
    may_be_whole: bool = field(default=False, kw_only=True)

    def centre(self, cell: Cell) -> tuple[int, int]:
        """The pixel `(x, y)` at the middle of a cell, for a bot to click."""
        height, width = self.position.shape
        row, col = as_cell(cell, height, width)
        left, top, right, bottom = self.box
        return (
            int(left + (col + 0.5) * (right - left) / width),
            int(top + (row + 0.5) * (bottom - top) / height),
        )
