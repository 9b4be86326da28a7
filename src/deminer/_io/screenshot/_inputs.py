"""What the three networks are shown, and what they answer. Fitting and reading share this."""

from enum import IntEnum
from typing import Any, Final

import cv2
import numpy as np
from numpy.typing import NDArray

from deminer._io.screenshot._lattice import Floats, Lattice, Pixels

LAYOUT_SIDE: Final = 8
GLYPH_SIDE: Final = 28
CHARACTER_SIDE: Final = 16
WHOLE: Final = 0.84  # a cell counts if this share of it is in view
DILATIONS: Final = (1, 2, 1, 4, 1)  # of the layout network's blocks
CHARACTERS: Final = "0123456789/x"  # x is anything else


class Place(IntEnum):
    """What the layout network takes a cell of the lattice for."""

    OUTSIDE = 0
    PART = 1  # of the board, but partly out of view
    COVERED = 2
    BLANK = 3
    NUMBER = 4
    ICON = 5


class Glyph(IntEnum):
    """What is drawn on a cell. 0 to 8 are the digits."""

    NOTHING = 9
    FLAG = 10
    MINE = 11
    QUESTION = 12
    OTHER = 13


_NEIGHBOURS: Final = ((0, 1), (1, 0), (0, 2), (2, 0), (1, 1), (1, -1))
# On this scale a faint chequer is nearly as plain to see as a black line.
_STEPS: Final = (np.log1p(np.arange(256) / 1.5) / 2.5).astype(np.float32)
_SIGNED_STEPS: Final = np.concatenate([-_STEPS[::-2], _STEPS[::2]])
_RIM: Final = np.pad(np.zeros((4, 6), np.float32), ((2, 2), (1, 1)), constant_values=1 / 40)


def in_view(picture: Pixels, lattice: Lattice) -> tuple[Floats, Floats]:
    """How much of each row and column of the layout network's pixels lies on the picture."""
    down, across = (
        axis._replace(pitch=axis.pitch / LAYOUT_SIDE, cells=axis.cells * LAYOUT_SIDE)
        .shown(0, length)
        .astype(np.float32)
        for axis, length in zip(lattice, picture.shape, strict=False)
    )
    return down, across


def layout_inputs(sheet: Pixels, down: Floats, across: Floats) -> tuple[Floats, Floats]:
    """For each pixel its colour and edges; for each cell its difference from those near it."""
    padded = cv2.copyMakeBorder(sheet, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    grey = cv2.cvtColor(padded, cv2.COLOR_RGB2GRAY)
    planes: list[Any] = [(plane - np.float32(128)) / 128 for plane in cv2.split(sheet)]
    for before in (np.s_[1:, :-1], np.s_[:-1, 1:]):
        planes.append(cv2.LUT(difference(sheet, padded[before]), _STEPS))
        rise = cv2.addWeighted(grey[1:, 1:], 0.5, grey[before], -0.5, 128)
        planes.append(cv2.LUT(rise, _SIGNED_STEPS))
    planes.append(2 - 2 * np.outer(down, across))
    return np.asarray(cv2.merge(planes)), _differences(sheet)


def difference(one: Any, other: Any) -> Pixels:
    """The largest difference in any of the three channels."""
    red, green, blue = cv2.split(cv2.absdiff(one, other))
    return np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)


def _differences(sheet: Pixels) -> Floats:
    side = LAYOUT_SIDE
    height, width = sheet.shape[:2]
    rows, cols = height // side, width // side
    padded = cv2.copyMakeBorder(sheet, 0, 2 * side, side, 2 * side, cv2.BORDER_CONSTANT)
    weights = np.stack([np.full(side * side, side**-2, np.float32), _RIM.ravel()], 1)
    means = []
    for down, across in _NEIGHBOURS:
        moved = padded[down * side :, (across + 1) * side :][:height, :width]
        tiles = difference(sheet, moved).reshape(rows, side, cols, side).swapaxes(1, 2)
        means.append(tiles.reshape(rows * cols, -1) @ weights)
    return np.asarray(np.log1p(np.hstack(means).reshape(rows, cols, -1)) / 1.5 - 1.5)


def glyph_inputs(tiles: Pixels) -> Floats:
    """Each tile less its ground, scaled so that a faint digit is as plain as a bold one."""
    count = len(tiles)
    samples = tiles[:, 3:-3:3, 3:-3:3].reshape(count, -1, 3)
    ground = np.sort(samples, 1, kind="stable")[:, samples.shape[1] // 2]
    inputs = np.empty((*tiles.shape[:3], 4), np.float32)
    inputs[..., :3] = tiles.astype(np.int16) - ground[:, None, None]
    red, green, blue = (np.abs(inputs[..., channel]) for channel in range(3))
    inputs[..., 3] = np.maximum(np.maximum(red, green), blue)
    contrast = inputs[:, 6:-6, 6:-6, 3].max((1, 2))
    inputs *= (1.5 / (contrast + 14))[:, None, None, None]
    return np.clip(inputs, -2, 2, out=inputs)


def character_input(ink: NDArray[Any]) -> Floats:
    """A character's tight box of ink, from 0 to 1, centred in a square at its own proportions."""
    side = CHARACTER_SIDE
    width = min(max(round(ink.shape[1] * side / ink.shape[0]), 1), side)
    square = np.zeros((side, side, 1), np.float32)
    left = (side - width) // 2
    square[:, left : left + width, 0] = cv2.resize(
        ink.astype(np.float32), (width, side), interpolation=cv2.INTER_AREA
    )
    return square
