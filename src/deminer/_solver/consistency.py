"""What some of a position's clues allow and prove, and which of them conflict."""

from collections.abc import Iterable
from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel import backend
from deminer._kernel.sides import Cut, extend
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN, Cell, Cells
from deminer.errors import InconsistentPosition
from deminer.position import Position

_BLANK: Final = 9  # to the back end, an open cell whose number is to be ignored
_PROVED: Final = (1, 2)  # the back end's states for a safe cell and a mine


def fits(position: Position, clues: Iterable[Cell], *, count: bool = False) -> bool:
    """Whether a layout satisfies just these clues, and the mine count if `count`."""
    cells, _ = _isolate(position.cells, position.cut, clues, crop=not count)
    return _certain(cells, position.mines if count else None) is not None


def clues_fit(position: Position) -> bool:
    """Whether a layout of any total satisfies all the clues, as far as the budget can tell."""
    return _certain(extend(position.cells, position.cut)[0]) is not None


def proves(position: Position, clues: Iterable[Cell], cell: Cell, *, count: bool = False) -> bool:
    """Whether just these clues, and the mine count if `count`, decide a covered cell."""
    cells, (top, left) = _isolate(position.cells, position.cut, clues, crop=not count)
    row, col = cell[0] - top, cell[1] - left
    if not (0 <= row < cells.shape[0] and 0 <= col < cells.shape[1]):
        return False
    certain = _certain(cells, position.mines if count else None)
    return certain is not None and bool(certain[row, col])


def inconsistency(
    cells: Cells, mines: int | None, trust_flags: bool = False, cut: Cut = ()
) -> InconsistentPosition:
    """The error for a position that nothing fits."""
    flags = with_flags(cells, trust_flags)
    extended, (top, left) = extend(cells, cut)
    clue = backend.analysis.follow_clues(extended, trust_flags, np.empty(extended.shape, np.uint8))
    if clue is None:
        fault = f"the mine count of {mines} does not agree with the clues"
        return InconsistentPosition(
            f"no layout fits: {'the clues conflict' if mines is None else fault}{flags}"
        )
    if trust_flags:
        cells = np.where(cells == FLAG, np.int8(EXPLODED), cells)
    clue = clue[0] - top, clue[1] - left
    clues = _conflict_near(cells, cut, clue)
    trouble = "conflicts with the clues near it" if len(clues) > 1 else "cannot be met"
    return InconsistentPosition(
        f"no layout fits: the {cells[clue]} at {clue} {trouble}{flags}", clues
    )


def with_flags(cells: Cells, trust_flags: bool) -> str:
    return ", with the flags taken as mines" if trust_flags and (cells == FLAG).any() else ""


def _conflict_near(cells: Cells, cut: Cut, clue: Cell) -> list[Cell]:
    """The clues of the smallest square round `clue` that conflict."""
    reach = 0
    while True:
        top, left = max(clue[0] - reach, 0), max(clue[1] - reach, 0)
        square = cells[top : clue[0] + reach + 1, left : clue[1] + reach + 1]
        clues = [(top + row, left + col) for row, col in cells_where(square >= 0)]
        if square.size == cells.size or _certain(_isolate(cells, cut, clues, crop=True)[0]) is None:
            return clues
        reach = max(2 * reach, 1)


def _isolate(cells: Cells, cut: Cut, clues: Iterable[Cell], *, crop: bool) -> tuple[Cells, Cell]:
    """The cells with every other clue blanked, perhaps cropped to the clues, and their corner."""
    places = np.array(list(clues), np.intp).reshape(-1, 2)
    top = left = 0
    if crop:
        top, left = np.maximum(places.min(0) - 1, 0).tolist() if len(places) else (0, 0)
        bottom, right = (places.max(0, initial=0) + 2).tolist()
        cells = cells[top:bottom, left:right]
    isolated = np.where(cells >= 0, np.int8(_BLANK), cells)
    index = places[:, 0] - top, places[:, 1] - left
    isolated[index] = cells[index]
    # Where the crop stops short of a cut, the line that is added touches no clue, and is harmless.
    isolated, (above, beside) = extend(isolated, cut)
    return isolated, (top - above, left - beside)


def _certain(cells: Cells, mines: int | None = None) -> NDArray[np.bool_] | None:
    """Which covered cells are certain, or None if nothing fits. `mines` may be unknown."""
    if mines is None:
        states = np.empty(cells.shape, np.uint8)
        if backend.analysis.follow_clues(cells, False, states) is not None:
            return None
        return (states >= min(_PROVED)) & (states <= max(_PROVED)) & (cells <= HIDDEN)
    chances = np.empty(cells.shape)
    if backend.analysis.analyse(cells, mines, False, 1.0, chances) is None:
        return None
    certain: NDArray[np.bool_] = (chances == 0) | (chances == 1)
    return certain


def cells_where(flags: NDArray[np.bool_]) -> list[Cell]:
    width = flags.shape[1]
    return [divmod(index, width) for index in flags.ravel().nonzero()[0].tolist()]
