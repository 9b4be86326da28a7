"""Reads a binary file from front to back."""

import numpy as np
from numpy.typing import NDArray

from deminer.errors import InvalidInput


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

    def table(self, rows: int, width: int) -> NDArray[np.uint8]:
        return np.frombuffer(self.take(rows * width), np.uint8).reshape(rows, width)

    def pairs(self, count: int, first: int = 0) -> NDArray[np.intp]:
        """The two columns of a list of cells that are numbered from `first`."""
        return self.table(count, 2).T.astype(np.intp) - first

    def rest(self) -> bytes:
        return self.data[self.at :]

    def cut_off(self) -> InvalidInput:
        return InvalidInput(f"it is cut off or damaged: it ends inside its {self.part}")

    def unknown_event(self, at: int) -> InvalidInput:
        return InvalidInput(
            f"it is cut off or damaged: no whole event starts at byte {at:,}, "
            f"where the code is {self.data[at]}"
        )
