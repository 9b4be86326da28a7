"""One game of a file, on arrays: what readers yield and writers take."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from deminer._io.replays import Replay
from deminer._kernel import backend
from deminer._kernel.sides import Cut
from deminer._kernel.types import EXPLODED, Cell, Cells, Mask
from deminer.errors import InvalidInput

if TYPE_CHECKING:
    from deminer._io.screenshot import Reading


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """A board (`mask`), a position (`cells`, and `mines` if the file tells them), or both."""

    mask: Mask | None = None
    first_click: Cell | None = None
    cells: Cells | None = None
    mines: int | None = None
    board_first: bool = False  # where there are both, the board is what the file is for
    cut: Cut | None = None  # None unless the file says that the position is a fragment
    note: str = ""  # how the reader took what it had to work out
    replay: Replay | None = None  # the game that was played on the board
    reading: "Reading | None" = None  # the screenshot that the position was read from

    @property
    def shape(self) -> tuple[int, int]:
        height, width = (self.need_mask() if self.cells is None else self.cells).shape
        return height, width

    def need_mask(self) -> Mask:
        if self.mask is None:
            raise InvalidInput("it holds a board, and a position does not say where the mines are")
        return self.mask

    def need_position(self) -> tuple[Cells, int]:
        if self.cells is None:
            raise InvalidInput("it holds a position, and a board does not say which cells are open")
        if self.mines is None:
            raise InvalidInput("it needs the total of mines, and only text holds a fragment")
        return self.cells, self.mines


@dataclass(frozen=True, slots=True, eq=False)
class Stack:
    """Boards of one size and first click, kept as one array because there may be millions."""

    masks: Mask
    first_click: Cell | None

    def __len__(self) -> int:
        return len(self.masks)

    def __iter__(self) -> Iterator[Record]:
        return (Record(mask, self.first_click) for mask in self.masks)


Records: TypeAlias = list[Record] | Stack


def numbers_of(mask: Mask) -> NDArray[np.int8]:
    numbers = np.empty(mask.shape, np.uint8)
    backend.grid.count_neighbours(np.ascontiguousarray(mask), numbers)
    return numbers.view(np.int8)


def first_cell(where: Mask) -> Cell | None:
    row, col = divmod(int(where.argmax()), where.shape[1])
    return (row, col) if where[row, col] else None


def wrong_number(cells: Cells, mask: Mask) -> tuple[Cell, str] | None:
    """The first number that the mines contradict, with words for it."""
    numbers = numbers_of(mask)
    cell = first_cell((cells >= 0) & (cells != numbers))
    if cell is None:
        return None
    return cell, f"the cell shows {cells[cell]}, but the mines next to it number {numbers[cell]}"


def fits(cells: Cells, mines: int, mask: Mask) -> bool:
    """Whether the mask is one of the position's layouts."""
    return (
        mask.shape == cells.shape
        and np.count_nonzero(mask) == mines
        and not mask[cells >= 0].any()
        and bool(mask[cells == EXPLODED].all())
        and wrong_number(cells, mask) is None
    )


def refuse_explosion(cells: Cells) -> None:
    if cell := first_cell(cells == EXPLODED):
        raise InvalidInput(f"it has no symbol for the exploded mine at {cell}")


def refuse_larger(record: Record, limit: int) -> None:
    height, width = record.shape
    if max(height, width) > limit:
        raise InvalidInput(f"it holds at most {limit}x{limit} cells, not {width}x{height}")
