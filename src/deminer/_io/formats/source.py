"""The input of a reader, and the limits on it."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import BinaryIO, Final, NamedTuple

from deminer._kernel.checks import MAX_BOARD_CELLS
from deminer._kernel.types import Cell
from deminer._text import reader
from deminer._text.alphabets import Alphabet
from deminer._text.arrays import GameArrays
from deminer._text.form import unquoted
from deminer._text.lines import Text, decode
from deminer._text.told import Told
from deminer.errors import InvalidInput

MAX_BYTES: Final = 256 * 2**20
MAX_LINES: Final = 10_000_000
MAX_EXPANSION: Final = 100
CONTROL: Final = "[\0-\x08\x0e-\x1a]"  # the characters that no text has
_LEAST_COST: Final = 100  # A grid takes time and memory however few cells it has.
_HEAD_LENGTH: Final = 2**16


class TooDeep(InvalidInput):
    """No typed grid is nested so deeply either, so no other reading need be tried."""


class Aim(NamedTuple):
    """The caller's help with a screenshot, as `read_screenshot` takes it."""

    box: tuple[float, float, float, float] | None = None
    shape: tuple[int, int] | None = None
    known: Mapping[Cell, int] | None = None


NO_AIM: Final = Aim()


class Source:
    """A seekable file, read only as far as its format needs, and what the caller said of it."""

    def __init__(self, file: BinaryIO, told: Told, aim: Aim = NO_AIM) -> None:
        self.file = file
        self.told = told
        self.aim = aim
        self.size = file.seek(0, os.SEEK_END)
        self._allowance = MAX_BOARD_CELLS + MAX_EXPANSION * self.size

    def first_bytes(self, count: int) -> bytes:
        self.file.seek(0)
        return self.file.read(count)

    @cached_property
    def text(self) -> Text:
        check_length(self.size)
        text = unquoted(Text(decode(self.first_bytes(self.size))))
        if text.whole.count("\n") > MAX_LINES:
            raise InvalidInput(f"the text is past the limit of {MAX_LINES:,} lines")
        return text

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell most formats by."""
        return self.text.whole[:_HEAD_LENGTH]

    @property
    def is_text(self) -> bool:
        try:
            return re.search(CONTROL, self.head) is None
        except InvalidInput:
            return False

    def grids(self, *alphabets: Alphabet) -> Iterator[GameArrays]:
        """The games of a text that is one or more grids in a format's alphabets."""
        return reader.read(self.text, self.told._replace(alphabets=alphabets))

    def check_expansion(self, grids: int, size: int) -> None:
        """Refuse a small file that claims more grids, of `size` bytes each, than it should."""
        if grids * max(size, _LEAST_COST) > self._allowance:
            raise InvalidInput(
                f"the file unpacks to more than the limit of {MAX_BOARD_CELLS:,} bytes "
                f"plus {MAX_EXPANSION} times its own size"
            )

    def spend(self, cells: int) -> None:
        """Count one grid towards the limit of `check_expansion`."""
        self.check_expansion(1, cells)
        self._allowance -= max(cells, _LEAST_COST)


def check_length(length: int) -> None:
    if length > MAX_BYTES:
        raise InvalidInput(
            f"the input is past the limit of {MAX_BYTES >> 20} MiB: "
            "only .npy and .npz files that are read from disk may be larger"
        )
