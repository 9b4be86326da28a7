"""The steps of a reading, in order: the grid, its cells, its sides and its total."""

from typing import Any, Final

import numpy as np

from deminer._io.screenshot import _cells, _counter, _grid, _logic, _merged
from deminer._io.screenshot._arguments import as_box, as_known, as_shape
from deminer._io.screenshot._lattice import Axis, Lattice, Pixels
from deminer._io.screenshot._levels import USUAL_TOTALS
from deminer._io.screenshot._picture import open_picture
from deminer._io.screenshot._reading import Reading
from deminer._kernel.checks import as_int
from deminer._kernel.sides import SIDES, CutLike, Side, as_cut
from deminer._kernel.types import Cells, Mask
from deminer._kernel.wording import listed
from deminer._solver.analysis import analyse
from deminer.errors import InconsistentPosition, InvalidInput
from deminer.position import Position

_LEAST_PITCH: Final = 6  # for a grid that the user gives
_FEW_DOUBTS: Final = 25
_MOST_DOUBTED: Final = 0.2  # of the cells
_DOUBTS_A_NUMBER: Final = 4
_LINES: Final[dict[Side, Any]] = {
    "left": np.s_[:, 0],
    "top": np.s_[0],
    "right": np.s_[:, -1],
    "bottom": np.s_[-1],
}


def read(image: object, mines: Any, box: Any, shape: Any, told_cut: CutLike, known: Any) -> Reading:
    unknown = isinstance(mines, str) and mines == "unknown"
    total = None if unknown or mines is None else as_int(mines, "mines")
    shape = None if shape is None else as_shape(shape)
    given = None if told_cut is None else set(as_cut(told_cut))
    picture, is_animated = open_picture(image)
    grid = _locate(picture, None if box is None else as_box(box, picture), shape)
    sides, beliefs = _look_at(picture, grid)
    short = bool(_hidden_sides(beliefs.cells, sides.cut | sides.flush))
    if not shape and (larger := _merged.completed(picture, grid, short=short)):
        grid, (sides, beliefs) = larger, _look_at(picture, larger)
    vouched = {} if known is None else as_known(known, grid.lattice.shape)
    beliefs = beliefs.knowing(vouched)

    checked, cut, hidden = _settle(beliefs, sides, total, given)
    cells, doubtful, fits = checked
    if not shape and not (beliefs.lost and fits) and _is_nonsense(cells, doubtful):
        raise InvalidInput(
            "no Minesweeper grid was found in the picture, only a grid whose cells make no sense: "
            "if that is the board, give its shape"
        )
    unsure = set() if shape else sides.unsure
    for cell in vouched:
        doubtful[cell] = False
    notes = ["the picture is animated, and only its first frame was read"] * is_animated
    notes += _doubts_in_words(checked, hidden, unsure)
    for side in unsure | hidden:
        doubtful[_LINES[side]] = True

    counted = None
    if cut and total is not None:
        notes.append(
            f"the total of {total} mines is dropped, as the board is cut at its {_named(cut)}"
        )
        total = None
    elif total is not None and fits and not _total_fits(cells, total):
        notes.append(f"the numbers that were read do not fit a total of {total:,} mines")
    elif mines is None and not cut and not unsure and fits:
        counted = _counter.total(picture, grid.lattice, cells, lost=beliefs.lost)
        total = counted if counted is not None and _total_fits(cells, counted) else None
    rows, cols = grid.lattice
    return Reading(
        Position(cells, total, cut),
        _cells_of(doubtful),
        (round(cols.start), round(rows.start), round(cols.end), round(rows.end)),
        notes,
        beliefs.lost,
        picture,
        counted=total is not None and counted is not None,
    )


def _settle(
    beliefs: _cells.CellChances, sides: _grid.Sides, total: int | None, given: set[Side] | None
) -> tuple[_logic.Checked, set[Side], set[Side]]:
    """The cells, the cut sides, and those of them that only the numbers show to be cut."""
    if given is not None:
        return _logic.check(beliefs, given), given, set()
    checked = _logic.check(beliefs, sides.cut)
    likeliest = beliefs.cells if checked.doubtful.any() else checked.cells
    cut = _cut_sides(likeliest, sides, total)
    hidden = _hidden_sides(likeliest, cut)
    cut |= hidden
    return checked if cut == sides.cut else _logic.check(beliefs, cut), cut, hidden


def _doubts_in_words(checked: _logic.Checked, hidden: set[Side], unsure: set[Side]) -> list[str]:
    notes = []
    if hidden:
        notes.append(f"the numbers fit only if the board goes on past its {_named(hidden)}")
    if not checked.fits:
        notes.append("the numbers that were read fit no layout of mines")
    elif checked.doubtful.any():
        notes.append("some cells are hard to make out")
    if unsure:
        notes.append(f"it is not clear where the grid ends at its {_named(unsure)}")
    return notes


def _locate(
    picture: Pixels, box: list[float] | None, shape: tuple[int, int] | None
) -> _grid.FoundGrid:
    if box and shape:
        left, top, right, bottom = box
        rows, cols = (
            Axis(top, (bottom - top) / shape[0], shape[0]),
            Axis(left, (right - left) / shape[1], shape[1]),
        )
        if min(rows.pitch, cols.pitch) < _LEAST_PITCH:
            raise InvalidInput(f"that box and shape make cells of under {_LEAST_PITCH} pixels")
        lattice = Lattice(rows, cols)
        if lattice.within(picture).shape != shape:
            raise InvalidInput("that box and shape put some cells outside the picture")
        return _grid.at(picture, lattice)
    if box:
        left, top, right, bottom = (max(0, round(edge)) for edge in box)
        if grid := _grid.find(np.ascontiguousarray(picture[top:bottom, left:right])):
            rows, cols = grid.lattice
            rows, cols = (
                rows._replace(start=rows.start + top),
                cols._replace(start=cols.start + left),
            )
            return _grid.at(picture, Lattice(rows, cols))
        raise InvalidInput("no Minesweeper grid was found in that box: give its shape as well")
    if grid := _grid.find(picture, shape):
        return grid
    wanted = f" of {shape[0]} rows and {shape[1]} columns" if shape else ""
    raise InvalidInput(
        f"no Minesweeper grid{wanted} was found in the picture: if there is one, crop the picture "
        "to it, or give its box and shape"
    )


def _look_at(picture: Pixels, grid: _grid.FoundGrid) -> tuple[_grid.Sides, _cells.CellChances]:
    sides = _grid.sides_of(grid, picture)
    return sides, _cells.read(picture, grid, whole=not (sides.cut or sides.flush))


def _cut_sides(cells: Cells, sides: _grid.Sides, total: int | None) -> set[Side]:
    """A picture that ends with the grid is taken for a crop, unless there is a reason not to."""
    if sides.flush and not sides.cut:
        if total is not None and _total_fits(cells, total):
            return set()
        if cells.shape in USUAL_TOTALS and not _logic.Judge(()).conflict(cells):
            return set()
    return sides.cut | sides.flush


def _hidden_sides(cells: Cells, cut: set[Side]) -> set[Side]:
    """The sides that look like a frame, though the numbers fit only with more board past them."""
    if not _logic.Judge(cut).conflict(cells) or _logic.Judge(SIDES).conflict(cells):
        return set()
    needed = set(SIDES) - cut
    for side in SIDES:
        if not _logic.Judge(cut | (needed - {side})).conflict(cells):
            needed.discard(side)
    return needed


def _is_nonsense(cells: Cells, doubtful: Mask) -> bool:
    """Whether the doubts swamp the numbers."""
    doubts, trusted = doubtful.sum(), ((cells > 0) & ~doubtful).sum()
    return bool(doubts > max(_FEW_DOUBTS, _MOST_DOUBTED * cells.size, _DOUBTS_A_NUMBER * trusted))


def _total_fits(cells: Cells, total: int) -> bool:
    if total > (cells < 0).sum():
        return False
    try:
        analyse(Position(cells, total), budget=0.1)
    except InconsistentPosition:
        return False
    return True


def _named(sides: set[Side]) -> str:
    return listed([side for side in SIDES if side in sides])


def _cells_of(mask: Mask) -> list[tuple[int, int]]:
    return [(row, col) for row, col in np.argwhere(mask).tolist()]
