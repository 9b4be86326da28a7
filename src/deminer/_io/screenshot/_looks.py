"""Compares cells by their pixels: in any skin, cells that look alike mean the same."""

from typing import Final

import cv2
import numpy as np
from numpy.typing import NDArray

from deminer._io.screenshot._inputs import GLYPH_SIDE
from deminer._io.screenshot._lattice import Floats, Pixels, tiles_of

_SIDE: Final = GLYPH_SIDE // 2
_RIM: Final = np.pad(np.zeros((_SIDE - 4, _SIDE - 6), bool), ((2, 2), (3, 3)), constant_values=True)
_MOST_KINDS: Final = 300
_MOST_WORK: Final = 600_000  # comparisons
_MOST_COMPARED: Final = 600


class Looks:
    """A coarse picture of each cell, in reading order. Distances are in levels of 255."""

    def __init__(self, sheet: Pixels) -> None:
        half = cv2.resize(sheet, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        tiles = tiles_of(half, _SIDE).reshape(-1, _SIDE, _SIDE, 3).astype(np.float32)
        # Two cells seldom lie alike on the pixels, and a blur forgives that.
        blur = np.exp(
            -0.5 * np.subtract.outer(*[np.arange(_SIDE, dtype=np.float32)] * 2) ** 2 / 0.6
        )
        blur /= blur.sum(1, keepdims=True)
        tiles = np.moveaxis(blur @ np.moveaxis(tiles, 3, 1) @ blur.T, 1, 3)
        self.rims: Floats = tiles[:, _RIM].reshape(len(tiles), -1)
        self.wholes: Floats = tiles.reshape(len(tiles), -1)
        middles = tiles[:, 2:-2, 3:-3].reshape(len(tiles), -1, 3)
        self.middles: Floats = middles.reshape(len(tiles), -1)
        self.contrast: Floats = np.sqrt(middles.var(1).mean(1))


def kinds(looks: Floats, tolerance: Floats) -> NDArray[np.intp]:
    """A number for each look, shared by those within the tolerance of the first of their kind."""
    numbers = np.arange(len(looks))
    left = numbers.copy()
    squares = np.einsum("ij,ij->i", looks, looks)
    for _ in range(min(_MOST_KINDS, _MOST_WORK // len(looks))):
        if not len(left):
            break
        first = left[0]
        apart = (squares + squares[first] - 2 * (looks @ looks[first]))[left] / looks.shape[1]
        alike = (apart <= np.minimum(tolerance[left], tolerance[first]) ** 2) | (left == first)
        numbers[left[alike]], left = first, left[~alike]
    return np.unique(numbers, return_inverse=True)[1]


def nearest(looks: Floats, others: Floats) -> Floats:
    """How far each look is from the nearest of the others, as a root mean square."""
    others = others[:: len(others) // _MOST_COMPARED + 1]
    centre = others.mean(0)
    looks, others = looks - centre, others - centre
    squares = ((others**2).sum(1) - 2 * looks @ others.T).min(1) + (looks**2).sum(1)
    return np.asarray(np.sqrt(np.maximum(squares, 0) / looks.shape[1]))


def mean_by(groups: NDArray[np.integer], values: Floats) -> Floats:
    """For each item, the mean of its group's values."""
    sums = np.zeros((groups.max() + 1, *values.shape[1:]))
    np.add.at(sums, groups, values)
    return np.asarray((sums[groups].T / np.bincount(groups)[groups]).T)
