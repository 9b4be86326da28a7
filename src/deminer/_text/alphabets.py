"""The symbols of each format that is a grid of one character a cell."""

import re
from collections.abc import Iterable
from typing import Final

from deminer._kernel.checks import show
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN
from deminer._text.lines import SEPARATORS

MINE: Final = -4  # the value of a cell that is written as a mine, and has not exploded


class Alphabet:
    """A format's symbols and their values. A letter stands for its other case too."""

    def __init__(self, format: str, symbols: str, values: Iterable[int]) -> None:
        given = dict(zip(symbols, values, strict=True))
        self.format = format
        self.symbols = symbols
        self.values = {symbol.swapcase(): value for symbol, value in given.items()} | given
        self.is_for_boards = HIDDEN not in given.values()
        self.characters = "".join(self.values).encode()
        self.table = bytes.maketrans(self.characters, bytes(v % 256 for v in self.values.values()))
        self._allowed = self.characters + SEPARATORS.encode()

    def spells(self, text: str) -> bool:
        """Whether the text holds only these symbols, and separators."""
        return text.isascii() and not text.encode().translate(None, self._allowed)

    def unknown(self, text: str) -> list[str]:
        """The characters that keep it from spelling the text."""
        return re.findall(f"[^{re.escape(self._allowed.decode())}]", text)

    def refusal(self, symbol: str) -> str:
        return (
            f"{show(symbol) if symbol else 'an empty cell'} is not one of {' '.join(self.symbols)}"
        )


BOARD: Final = Alphabet("text", ".*", (0, MINE))
POSITION: Final = Alphabet("text", "XF?012345678", range(EXPLODED, 9))
UVA: Final = Alphabet("uva", "*.012345678", (MINE, 0, *range(9)))
EXERCISM: Final = Alphabet("exercism", "* 12345678", (MINE, *range(9)))
DOT_MINE: Final = Alphabet(
    "mine", "HFhmM?012345678", (HIDDEN, FLAG, HIDDEN, MINE, FLAG, MINE, *range(9))
)
MINESWEEPR: Final = Alphabet("minesweepr", "x*.012345678", (HIDDEN, FLAG, 0, *range(9)))
# `!` is a mine or a wrong flag, so it tells a solver nothing.
TATHAM: Final = Alphabet("tatham", "?*!-012345678", (HIDDEN, FLAG, HIDDEN, 0, *range(9)))
LEETCODE: Final = Alphabet("leetcode", "XMEB12345678", (EXPLODED, MINE, HIDDEN, *range(9)))

# Of two that spell a grid, the earlier is meant.
UNDER_A_HEADER: Final = (BOARD, POSITION, UVA, DOT_MINE, MINESWEEPR, TATHAM, LEETCODE)
# With no header, an X is more often a mine that a player has marked.
_NO_EXPLOSION: Final = Alphabet("text", "F?012345678", range(FLAG, 9))
BARE: Final = (BOARD, _NO_EXPLOSION, UVA, EXERCISM, DOT_MINE, MINESWEEPR, TATHAM, LEETCODE)
