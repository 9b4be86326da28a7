"""Reads a binary file from front to back."""

import re
from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.types import Mask
from deminer.errors import InvalidInput

_MOST_FILLER: Final = 4096  # bytes that a search may pass over


class Cursor:
    """`part` names what is being read, for the error if the bytes run out."""

    def __init__(self, data: bytes, at: int = 0, part: str = "header") -> None:
        self.data, self.at, self.part = data, at, part

    def take(self, count: int) -> bytes:
        if self.at + count > len(self.data):
            raise self.cut_off()
        self.at += count
        return self.data[self.at - count : self.at]

    def number(self, size: int = 1) -> int:
        """An unsigned, big-endian integer."""
        return int.from_bytes(self.take(size))

    def counted(self, size: int = 1) -> bytes:
        """Bytes that follow their own length."""
        return self.take(self.number(size))

    def until(self, end: bytes = b"\0") -> bytes:
        found = self.data.find(end, self.at)
        if found < 0:
            raise self.cut_off()
        return self.take(found + len(end) - self.at)[: -len(end)]

    def search(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        """The next match, after filler of unknown length. The cursor stays where it is."""
        if found := pattern.search(self.data, self.at, self.at + _MOST_FILLER):
            return found
        raise self.cut_off()

    def table(self, rows: int, width: int) -> NDArray[np.uint8]:
        return np.frombuffer(self.take(rows * width), np.uint8).reshape(rows, width)

    def pairs(self, count: int, first: int = 0) -> NDArray[np.intp]:
        """The two columns of a list of cells that are numbered from `first`."""
        return self.table(count, 2).T.astype(np.intp) - first

    def board(self, first: int = 0) -> Mask:
        """A width, a height and a count of mines, and then the column and row of each."""
        width, height, mines = self.number(), self.number(), self.number(2)
        self.part = "list of mines"
        cols, rows = self.pairs(mines, first)
        return lay_mines(height, width, rows, cols)

    def rest(self) -> bytes:
        return self.data[self.at :]

    def cut_off(self) -> InvalidInput:
        return InvalidInput(f"it is cut off or damaged: it ends inside its {self.part}")

    def unknown_event(self, at: int) -> InvalidInput:
        return InvalidInput(
            f"it is cut off or damaged: no whole event starts at byte {at:,}, "
            f"where the code is {self.data[at]}"
        )


def lay_mines(height: int, width: int, rows: NDArray[np.intp], cols: NDArray[np.intp]) -> Mask:
    if not (height and width):
        raise InvalidInput(f"its board has no cells: it is {width}x{height}")
    if ((rows < 0) | (rows >= height) | (cols < 0) | (cols >= width)).any():
        raise InvalidInput(f"it is damaged: a mine lies outside the {width}x{height} board")
    mask = np.zeros((height, width), np.bool_)
    mask[rows, cols] = True
    if np.count_nonzero(mask) != len(rows):
        raise InvalidInput("it is damaged: two mines lie on one cell")
    return mask
