"""A block of equal cells laid over a picture, and the pixels under it."""

import math
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.floating[Any]]


class Axis(NamedTuple):
    """`cells` steps of `pitch` pixels from `start`, where the first pixel spans 0 to 1."""

    start: float
    pitch: float
    cells: int

    @property
    def end(self) -> float:
        return self.start + self.pitch * self.cells

    def part(self, first: int, stop: int) -> "Axis":
        """The cells from `first` to `stop`, which may lie beyond this axis's own."""
        return Axis(self.start + first * self.pitch, self.pitch, stop - first)

    def within(self, length: int) -> "Axis":
        """Without the cells that lie all but wholly off a picture of this length."""
        first = max(0, math.floor(-self.start / self.pitch + 0.1))
        stop = min(self.cells, math.ceil((length - self.start) / self.pitch - 0.1))
        return self.part(first, max(stop, first + 1))

    def shown(self, low: float, high: float) -> Floats:
        """The share of each cell that lies between two places."""
        starts = self.start + self.pitch * np.arange(self.cells)
        inside = np.minimum(starts + self.pitch, high) - np.maximum(starts, low)
        return np.asarray(np.maximum(inside, 0) / self.pitch)


class Lattice(NamedTuple):
    rows: Axis
    cols: Axis

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.cells, self.cols.cells

    def within(self, picture: Pixels) -> "Lattice":
        return Lattice(self.rows.within(picture.shape[0]), self.cols.within(picture.shape[1]))


def rectify(picture: Pixels, lattice: Lattice, side: int) -> Pixels:
    """What lies under the lattice, at `side` pixels a cell. The picture's rim repeats outward."""
    rows, cols = lattice
    pitch = min(rows.pitch, cols.pitch)
    fine = side if pitch < 1.3 * side else 2 * side
    # Averaging by whole factors is quick, and keeps the thin lines that sampling would miss.
    shrink = max(1, int(pitch / (1.4 * side)))
    top, bottom = _span(rows, picture.shape[0], shrink)
    left, right = _span(cols, picture.shape[1], shrink)
    part: Any = picture[top:bottom, left:right]
    if shrink > 1:
        part = cv2.copyMakeBorder(
            part, 0, (top - bottom) % shrink, 0, (left - right) % shrink, cv2.BORDER_REPLICATE
        )
        part = _shrunk(part, shrink)
    across, down = cols.pitch / fine / shrink, rows.pitch / fine / shrink
    matrix = [
        [across, 0, (cols.start - left) / shrink + across / 2 - 0.5],
        [0, down, (rows.start - top) / shrink + down / 2 - 0.5],
    ]
    part = cv2.warpAffine(
        part,
        np.array(matrix),
        (cols.cells * fine, rows.cells * fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return _shrunk(part, fine // side)


def tiles_of(sheet: NDArray[Any], side: int) -> NDArray[Any]:
    """A rectified picture as a `(rows, cols, side, side, channels)` view."""
    height, width, channels = sheet.shape
    return sheet.reshape(height // side, side, width // side, side, channels).swapaxes(1, 2)


def _span(axis: Axis, length: int, margin: int) -> tuple[int, int]:
    low = min(max(math.floor(axis.start) - margin, 0), length - 1)
    return low, max(min(math.ceil(axis.end) + margin, length), low + 1)


def _shrunk(pixels: Any, factor: int) -> Pixels:
    size = pixels.shape[1] // factor, pixels.shape[0] // factor
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
