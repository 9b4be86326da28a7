"""One game on arrays: what every reader yields and every writer takes."""

from dataclasses import dataclass

from deminer._kernel.sides import Cut
from deminer._kernel.types import Cell, Cells, Mask
from deminer.errors import InvalidInput


@dataclass(slots=True, eq=False)
class GameArrays:
    """A board (`mask`), a position (`cells`, and `mines` if the file tells them), or both."""

    mask: Mask | None = None
    first_click: Cell | None = None
    cells: Cells | None = None
    mines: int | None = None
    board_first: bool = False  # where there are both, the board is what the file is for
    cut: Cut | None = None  # None unless the file says that the position is a fragment
    note: str = ""  # how the reader took what it had to work out
    format: str = ""  # the format in whose alphabet its grid was written, if any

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
