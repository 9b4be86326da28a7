"""The sides of a grid, past which a board may go on unseen."""

import re
from collections.abc import Iterable
from typing import Final, Literal, NoReturn, TypeAlias

import numpy as np

from deminer._kernel.checks import show
from deminer._kernel.types import HIDDEN, Cell, Cells
from deminer.errors import InvalidInput

Side: TypeAlias = Literal["left", "top", "right", "bottom"]
Cut: TypeAlias = tuple[Side, ...]
CutLike: TypeAlias = str | Iterable[str] | None

SIDES: Final[Cut] = ("left", "top", "right", "bottom")


def as_cut(cut: CutLike) -> Cut:
    """Sides in the order of `SIDES`, from their names or from "left,top", "all" or "none"."""
    if cut is None:
        return ()
    if isinstance(cut, str):
        cut = re.findall(r"[^\s,]+", cut)
    if not isinstance(cut, Iterable):
        _refuse(cut)
    names = [name.strip().lower() if isinstance(name, str) else _refuse(name) for name in cut]
    if names in (["all"], ["none"]):
        return SIDES if names == ["all"] else ()
    for name in names:
        if name not in SIDES:
            _refuse(name)
    return tuple(side for side in SIDES if side in names)


def extend(cells: Cells, cut: Cut) -> tuple[Cells, Cell]:
    """The cells with a line of covered ones past each cut side, and where (0, 0) now lies.

    No clue reaches farther. A corner is added only between two cut sides, as a wall runs straight.
    """
    if not cut:
        return cells, (0, 0)
    height, width = cells.shape
    top, left = int("top" in cut), int("left" in cut)
    shape = top + height + ("bottom" in cut), left + width + ("right" in cut)
    extended = np.full(shape, HIDDEN, np.int8)
    extended[top : top + height, left : left + width] = cells
    return extended, (top, left)


def _refuse(value: object) -> NoReturn:
    raise InvalidInput(
        f"cut must be some of {', '.join(SIDES)}, or else all or none, not {show(value)}"
    )
