"""A click for each position of a stack, given as flat indices or as cells."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.checks import show
from deminer.errors import InvalidInput


def as_clicks(
    value: Any, count: int, shape: tuple[int, int], name: str
) -> tuple[NDArray[np.int64], dict[int, str]]:
    """The flat indices, with -1 for a click that is off the board, and what to say of each such."""
    try:
        clicks = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:  # A tensor on a GPU says what to do.
        raise InvalidInput(f"{name} are no array: {error}") from None
    if clicks.shape not in ((count,), (count, 2)):
        given = f"an array of shape {clicks.shape}" if clicks.ndim else show(value)
        raise InvalidInput(
            f"{name} must be an array of shape ({count},) or ({count}, 2), with a flat index or a "
            f"cell for each position, not {given}"
        )
    if count and clicks.dtype.kind not in "iu":
        raise InvalidInput(f"{name} must be whole numbers, not values of type {clicks.dtype}")
    height, width = shape
    flat = clicks.astype(np.int64)
    if clicks.ndim == 1:
        is_outside = (flat < 0) | (flat >= height * width)
    else:
        is_outside = (flat.min(axis=1) < 0) | (flat[:, 0] >= height) | (flat[:, 1] >= width)
        flat = flat[:, 0] * width + flat[:, 1]
    flat[is_outside] = -1
    return flat, {
        row: outside(clicks[row] if clicks.ndim == 1 else tuple(clicks[row].tolist()), shape)
        for row in np.flatnonzero(is_outside).tolist()
    }


def outside(click: object, shape: tuple[int, int]) -> str:
    return f"{show(click)} is outside the {shape[1]}x{shape[0]} board"
