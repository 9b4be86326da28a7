"""What a player sees."""

from typing import Any, Final, Literal

import numpy as np
from numpy.typing import ArrayLike

from deminer._kernel.checks import MAX_SOLVER_CELLS, as_cell, as_cells, as_int, check_size, show
from deminer._kernel.display import Displayable
from deminer._kernel.sides import Cut, CutLike, as_cut
from deminer._kernel.types import EXPLODED, Cell, Cells
from deminer._text import form
from deminer._text.told import MinesLike, SymbolsLike, as_told
from deminer.errors import InvalidInput
from deminer.level import Level, level_of

_CELL: Final = np.dtype(np.int8)


class Position(Displayable):
    """An immutable grid of 0-8, HIDDEN, FLAG and EXPLODED, with the board's total of mines.

    With "unknown" or None for the total, it is a fragment. The board may then go on, unseen, past
    the sides in `cut`: any of "left", "top", "right" and "bottom".
    """

    # An array over bytes can never be made writable. It is made when it is first asked for.
    # It is kept as a view, since the array under it is the `base` of those that are handed out.
    __slots__ = ("_bytes", "_cells", "_cut", "_level", "_shape")

    def __init__(
        self, cells: ArrayLike, mines: int | Literal["unknown"] | None, cut: CutLike = None
    ) -> None:
        grid = as_cells(cells)
        height, width = grid.shape
        self._bytes, self._shape = grid.tobytes(), (height, width)
        self._cells: Cells | None = None
        self._cut = as_cut(cut)
        self._level: Level | None = None
        if mines is None or (isinstance(mines, str) and mines == "unknown"):
            return
        self._level = level_of(width, height, as_int(mines, "mines"))
        if self._cut:
            raise InvalidInput(
                "a position with a cut side has no total, since some of the mines are out of "
                'sight: give "unknown" for the mines'
            )

    @classmethod
    def parse(
        cls, text: str, mines: MinesLike = None, *, cut: CutLike = None, symbols: SymbolsLike = None
    ) -> "Position":
        """Read the text that `str` writes, or a position as people type it.

        With `mines`, a total or "unknown", the header may be left out. `cut` and `symbols` are as
        in `load`.
        """
        return cls(*form.read_position(text, as_told("position", mines, None, cut, symbols)))

    @property
    def cells(self) -> Cells:
        if self._cells is None:
            self._cells = np.ndarray(self._shape, _CELL, self._bytes).view()
        return self._cells.view()

    @property
    def shape(self) -> tuple[int, int]:
        """`(height, width)`."""
        return self._shape

    @property
    def mines(self) -> int | Any:  # Any stands for None, so that only users of fragments must check
        """All the board's mines, flagged or not; None if that is unknown."""
        return None if self._level is None else self._level.mines

    @property
    def cut(self) -> Cut:
        """The sides past which the board goes on, in the order left, top, right, bottom."""
        return self._cut

    @property
    def level(self) -> Level:
        """The size and the total. A fragment has none, and raises `InvalidInput`."""
        if self._level is None:
            whole = "the whole board and its" if self._cut else "the board's"
            raise InvalidInput(f"this needs {whole} total of mines, which the position lacks")
        return self._level

    def with_cell(self, cell: Cell, value: int) -> "Position":
        """A copy in which one cell shows `value`. Nothing floods."""
        height, width = shape = self._shape
        row, col = as_cell(cell, height, width)
        cells = bytearray(self._bytes)
        cells[row * width + col] = as_int(value, "value", EXPLODED, 8) & 0xFF
        return trusted_position(bytes(cells), shape, self._level, self._cut)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        alike = self._level == other._level and self._cut == other._cut
        return alike and self._shape == other._shape and self._bytes == other._bytes

    def __hash__(self) -> int:
        return hash((self._level, self._cut, self._bytes))

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return type(self).parse, (str(self),)

    def __str__(self) -> str:
        return form.write_position(self.cells, self.mines, self._cut)

    def __repr__(self) -> str:
        return f"Position.parse({str(self)!r})"


def trusted_position(
    cells: bytes, shape: tuple[int, int], level: Level | None, cut: Cut
) -> Position:
    """A position of parts that have been checked, which is many times quicker to make."""
    position = object.__new__(Position)
    position._bytes, position._shape, position._cells = cells, shape, None
    position._level, position._cut = level, cut
    return position


def solver_parts(position: Position, fragment: bool) -> tuple[bytes, tuple[int, int], int | Any]:
    """The bytes, shape and total of what must be a position within the solver's limit.

    The total is None for a `fragment`, if the caller can take one.
    """
    if not isinstance(position, Position):
        raise InvalidInput(f"expected a Position, not {show(type(position).__name__)}")
    level = position._level if fragment else position.level
    if len(position._bytes) > MAX_SOLVER_CELLS:
        check_size(*position._shape, MAX_SOLVER_CELLS)
    return position._bytes, position._shape, None if level is None else level.mines
