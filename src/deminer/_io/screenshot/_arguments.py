"""Checks the help that a user gives the reader."""

from collections.abc import Mapping
from typing import Any, Final

import numpy as np

from deminer._io.screenshot._grid import MAX_CELLS
from deminer._io.screenshot._lattice import Pixels
from deminer._kernel.checks import as_cell, as_int, show
from deminer._kernel.types import FLAG, Cell
from deminer.errors import InvalidInput

_OVERHANG: Final = 0.1  # of the picture's side: how far past it a clipped grid's box may reach


def as_shape(shape: Any) -> tuple[int, int]:
    try:
        rows, cols = shape
    except (TypeError, ValueError):
        raise InvalidInput(f"shape must be (rows, columns), not {show(shape)}") from None
    rows, cols = as_int(rows, "rows", 1), as_int(cols, "columns", 1)
    if rows * cols > MAX_CELLS:
        raise InvalidInput(f"that shape is past the limit of {MAX_CELLS:,} cells for a picture")
    return rows, cols


def as_box(box: Any, picture: Pixels) -> list[float]:
    try:
        edges = left, top, right, bottom = [float(edge) for edge in np.ravel(box)]
    except (TypeError, ValueError, OverflowError):
        raise InvalidInput(f"box must be (left, top, right, bottom), not {show(box)}") from None
    height, width = picture.shape[:2]
    for low, high, length in ((left, right, width), (top, bottom, height)):
        is_near = -_OVERHANG * length <= low and high <= (1 + _OVERHANG) * length
        if not (is_near and max(low, 0) + 1 <= min(high, length)):
            raise InvalidInput(
                f"box must be (left, top, right, bottom) within the picture's {width}x{height} "
                f"pixels, not {show(box)}"
            )
    return edges


def as_known(known: Any, shape: tuple[int, int]) -> dict[Cell, int]:
    if not isinstance(known, Mapping):
        raise InvalidInput(f"known must map cells to their values, not {show(known)}")
    return {
        as_cell(cell, *shape, "the known cell"): as_int(value, "a known cell's value", FLAG, 8)
        for cell, value in known.items()
    }
