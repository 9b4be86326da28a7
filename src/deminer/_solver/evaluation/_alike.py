"""Finds cells that need only one value between them."""

from collections.abc import Iterator
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.types import HIDDEN, Cells

_SIGHT: Final = 3  # The networks see no further than this from a cell that was opened.


def images(grid: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """The grid under each of the eight symmetries of a square, itself first."""
    for turned in (grid, grid.T):
        yield from (turned, turned[::-1], turned[:, ::-1], turned[::-1, ::-1])


def mirror_images(cells: Cells) -> NDArray[np.intp]:
    """For each cell, the first that a symmetry of the position takes it to, as a flat index."""
    cells = np.maximum(cells, HIDDEN)
    first = indices = np.arange(cells.size).reshape(cells.shape)
    for image, places in zip(images(cells), images(indices), strict=True):
        if np.array_equal(image, cells):
            first = np.minimum(first, places)
    return first.ravel()


def alike_cells(cells: Cells) -> NDArray[np.intp]:
    """Likewise, but cells far from every clue are alike too, if they lie alike to the edges."""
    near = cells >= 0
    for _ in range(_SIGHT):
        for lines in (near, near.T):
            lines[1:] |= lines[:-1].copy()
            lines[:-1] |= lines[1:].copy()
    rows, cols = (_distances_to_an_end(length) for length in cells.shape)
    kinds = np.minimum.outer(rows, cols) * (_SIGHT + 1) + np.maximum.outer(rows, cols)
    far = np.flatnonzero(~near)
    _, firsts, kind_of = np.unique(kinds.ravel()[far], return_index=True, return_inverse=True)
    first = mirror_images(cells)
    first[far] = far[firsts][kind_of]
    return first


def _distances_to_an_end(length: int) -> NDArray[np.intp]:
    places = np.arange(length)
    return np.minimum(np.minimum(places, places[::-1]), _SIGHT)
