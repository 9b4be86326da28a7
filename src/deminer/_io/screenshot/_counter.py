"""Reads the game's mine counter, and says nothing unless something vouches for the figure.

A wrong total makes mines look safe, and a clock looks much like a counter.
"""

import re
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

import cv2
import numpy as np

from deminer._io.screenshot import _networks
from deminer._io.screenshot._inputs import CHARACTERS, character_input
from deminer._io.screenshot._lattice import Floats, Lattice, Pixels
from deminer._io.screenshot._levels import USUAL_TOTALS
from deminer._kernel.types import FLAG, Cells

_DENSITIES: Final = (0.05, 0.36)
_SURE: Final = 0.9
_MOST_MARKS: Final = 120  # in a band beside the grid: more are a page of text


class Rectangle(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top


class Token(NamedTuple):
    text: str  # of CHARACTERS and ":", with "?" for what is unclear
    box: Rectangle


def total(picture: Pixels, lattice: Lattice, cells: Cells, *, lost: bool) -> int | None:
    flags, usual = int((cells == FLAG).sum()), USUAL_TOTALS.get(lattice.shape)
    rows, cols = lattice
    grid = Rectangle(round(cols.start), round(rows.start), round(cols.end), round(rows.end))

    def plausible(mines: int) -> bool:
        # A lost game hides its wrong flags, which the counter has counted.
        return mines == usual or (not lost and _DENSITIES[0] <= mines / cells.size <= _DENSITIES[1])

    # The classic counter is the left one of two red displays over the grid.
    for darkness in (100, 50):  # In a dark skin the panel is dark too.
        if len(displays := _displays(picture, grid, rows.pitch, darkness)) == 2:
            break
    if (
        len(displays) == 2
        and displays[0].text.isdigit()
        and plausible(int(displays[0].text) + flags)
    ):
        return int(displays[0].text) + flags
    if len(displays) == 2:
        return None
    words = [word.text for word in _words_round(picture, grid, rows.pitch)]
    for word in words:  # "3/10": the flags or the mines left, and the total
        if match := re.fullmatch(r"(?:.*:)?(\d{1,4})/(\d{1,4})(?:x.*)?", word):
            part, mines = map(int, match.groups())
            if part in (flags, mines - flags) and plausible(mines):
                return mines
    numbers = {
        int(match[1]) for word in words if (match := re.fullmatch(r"(?:.*x:)?(\d{1,4})", word))
    }
    if usual is not None and usual - flags in numbers - {0, 1}:  # Any ring or bar looks like those.
        return usual
    # With the clock accounted for, a lone figure that gives a usual density is the counter.
    totals = {number + flags for number in numbers if plausible(number + flags)}
    has_clock = any(re.fullmatch(r"\d\d:\d\d", word) for word in words)
    if has_clock and len(totals) == 1 and not flags and min(totals) >= 0.1 * cells.size:
        return min(totals)
    return None


def _displays(picture: Pixels, grid: Rectangle, pitch: float, darkness: int) -> list[Token]:
    """The red figures on black above the grid, from left to right."""
    left, top = max(0, round(grid.left - pitch)), max(0, round(grid.top - 5 * pitch))
    band = picture[top : max(grid.top, 0), left : round(grid.right + pitch)]
    if min(band.shape[:2]) < 8:
        return []
    red, green, blue = cv2.split(band)
    dark = (cv2.max(green, blue) < darkness).astype(np.uint8)
    dark = np.asarray(cv2.morphologyEx(dark, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)))
    words = []
    for box in sorted(_boxes(dark)):
        area = np.s_[box.top : box.bottom, box.left : box.right]
        if box.height < max(11, 0.4 * pitch) or not 1.1 < (box.right - box.left) / box.height < 3.5:
            continue
        glow = cv2.GaussianBlur(red[area], (0, 0), max(0.6, box.height / 45))
        reddest = cv2.subtract(red[area], green[area]).max()
        if dark[area].mean() > 0.8 and reddest > 110 and (glow < 0.6 * glow.max()).mean() > 0.3:
            words.append(Token(_display_text(glow), box))
    return words


def _display_text(glow: Any) -> str:
    rim = max(1, len(glow) // 20)
    glow = glow[rim:-rim, rim:-rim].astype(np.float32)
    ink = np.clip((glow / glow.max() - 0.45) / 0.4, 0, 1)  # Unlit segments glow too.
    lit = (ink > 0.45).astype(np.uint8)
    columns = np.flatnonzero(np.diff(np.pad(lit.any(0), 1))).reshape(-1, 2)
    _, top, _, height = cv2.boundingRect(lit)
    marks = [
        ink[top : top + height, low:high]
        for low, high in columns
        if lit[:, low:high].sum() > height / 2
    ]
    return _spell(marks) if len(marks) >= 2 else "?"


def _words_round(picture: Pixels, grid: Rectangle, pitch: float) -> Iterator[Token]:
    height, width = picture.shape[:2]
    reach = round(max(4 * pitch, 0.6 * grid.height, 120))
    left, right = max(0, grid.left - reach), min(width, grid.right + reach)
    top, bottom = max(0, grid.top - reach), min(height, grid.bottom + reach)
    near = round(2 * pitch)
    for band in (
        Rectangle(max(0, grid.left - near), top, min(width, grid.right + near), grid.top),
        Rectangle(max(0, grid.left - near), grid.bottom, min(width, grid.right + near), bottom),
        Rectangle(grid.right, max(grid.top, 0), right, grid.bottom),
        Rectangle(left, max(grid.top, 0), grid.left, grid.bottom),
    ):
        if min(band.height, band.right - band.left) >= 10:
            part = picture[band.top : band.bottom, band.left : band.right]
            yield from _words(cv2.cvtColor(part, cv2.COLOR_RGB2GRAY))


def _words(grey: Any) -> Iterator[Token]:
    """Runs of marks of one height, whether lighter or darker than their ground."""
    coarse = cv2.medianBlur(np.ascontiguousarray(grey[::4, ::4]), 15)
    ink = cv2.absdiff(grey, cv2.resize(coarse, grey.shape[::-1], interpolation=cv2.INTER_NEAREST))
    peaks = cv2.dilate(ink, np.ones((7, 7), np.uint8))
    boxes = sorted(_boxes(((ink > peaks // 2) & (ink > 35)).astype(np.uint8), 6 * _MOST_MARKS))
    marks = [b for b in boxes if 7 <= b.height <= 120 and b.right - b.left < 2.5 * b.height]
    if not 0 < len(marks) <= _MOST_MARKS:
        return
    text = _spell([ink[b.top : b.bottom, b.left : b.right] for b in marks])
    words: list[Token] = []
    for character, mark in zip(text, marks, strict=True):
        for index, (letters, box) in enumerate(words):
            size, gap = max(box.height, mark.height), mark.left - box.right
            spaced = "/" in (character, letters[-1])
            if (
                gap < size * 0.9
                and abs(box.bottom - mark.bottom) < 0.3 * size
                and size < 1.6 * min(box.height, mark.height)
            ):
                between = ink[mark.top : mark.bottom, box.right + 1 : max(mark.left - 1, 0)]
                dotted = (
                    between.size
                    and between.max() > 0.4 * peaks[mark.top : mark.bottom, mark.left].max()
                )
                if (
                    dotted
                    or spaced
                    or gap < 0.45 * size
                    or ("1" in (character, letters[-1]) and gap < 0.6 * size)
                ):
                    words[index] = Token(letters + ":" * bool(dotted) + character, mark)
                    break
        else:
            words.append(Token(character, mark))
    yield from words


def _boxes(mask: Any, most: int = 5000) -> list[Rectangle]:
    """The box of each patch, or none if there are too many."""
    contours, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if len(contours) > most:
        return []
    outer = (cv2.boundingRect(c) for index, c in enumerate(contours) if nesting[0, index, 3] < 0)
    return [Rectangle(x, y, x + width, y + height) for x, y, width, height in outer]


def _spell(marks: list[Any]) -> str:
    squares: Floats = np.stack([character_input(mark / max(mark.max(), 1e-6)) for mark in marks])
    chances = np.exp(_networks.characters(squares))
    return "".join(CHARACTERS[each.argmax()] if each.max() > _SURE else "?" for each in chances)
