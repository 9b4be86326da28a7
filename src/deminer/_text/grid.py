"""A grid in a format's alphabet, and the board or position that it stands for."""

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.types import HIDDEN, Cell, Mask
from deminer._text import rules
from deminer._text.alphabets import DOT_MINE, LEETCODE, MINE, UVA, Alphabet
from deminer._text.arrays import GameArrays
from deminer._text.header import Header
from deminer._text.told import Told
from deminer.errors import InvalidInput

ONLY_NUMBERS: Final = "a grid of numbers with no mine and no covered cell is no board or position"
MASK_OR_POSITION: Final = (
    "a grid of 0s and 1s may be a mask or a position: "
    "choose with --kind board or --kind position (kind= in Python)"
)


class TextGrid(NamedTuple):
    values: NDArray[np.int8]
    alphabet: Alphabet
    place: Callable[[Cell], str]  # where a cell is written, for a message
    header: Header | None = None

    def error(self, cell: Cell, cause: str) -> InvalidInput:
        return InvalidInput(f"{self.place(cell)}: {cause}")

    def as_game(self, told: Told) -> GameArrays:
        if self.alphabet.is_for_boards:
            game = self._as_numbered_board()
        elif self.alphabet is DOT_MINE:
            game = self._as_dot_mine(told.mines)
        elif self.alphabet is LEETCODE:
            game = self._as_leetcode()
        elif self.alphabet.format == "text" and told.kind != "position" and self.values.min() >= 0:
            game = self._as_digits(told)
        else:
            game = self._as_position()
        game.format = self.alphabet.format
        return game

    def _as_position(self) -> GameArrays:
        cells = self.values
        if MINE in self.alphabet.values.values():
            cells = np.where(cells == MINE, np.int8(HIDDEN), cells)
        if self.header is None:
            return GameArrays(cells=cells)
        return GameArrays(cells=cells, mines=self.header.mines, cut=self.header.cut)

    def _as_board(self, mask: Mask) -> GameArrays:
        if self.header is None:
            return GameArrays(mask)
        self.header.check_board(int(np.count_nonzero(mask)))
        return GameArrays(mask, self.header.first_click)

    def _as_numbered_board(self) -> GameArrays:
        """A board. If it shows any number, it must show them all."""
        mask = self.values == MINE
        has_numbers = "1" in self.alphabet.symbols and self.values.max() > 0
        if has_numbers and (fault := rules.wrong_number(self.values, mask)):
            cell, cause = fault
            advice = "; if this is a position, write ? for each covered cell"
            raise self.error(cell, cause + advice * (self.alphabet is UVA))
        return self._as_board(mask)

    def _as_dot_mine(self, total: int | None) -> GameArrays:
        """A position, and its board too if the flags and mines are one of its layouts."""
        game, marked = self._as_position(), self.values < HIDDEN
        game.mines = total if game.mines is None else game.mines
        if game.mines is not None and rules.is_layout(*game.need_position(), marked):
            game.mask = marked
        return game

    def _as_leetcode(self) -> GameArrays:
        """Both. The numbers are not checked against the mines: a click never reads them."""
        if self.values.min() > 0:
            raise self.error((0, 0), "this is a grid of numbers, with none of M, E, B and X")
        mask, cells = self.values < HIDDEN, self._as_position().cells
        return GameArrays(mask, cells=cells, mines=int(np.count_nonzero(mask)))

    def _as_digits(self, told: Told) -> GameArrays:
        """A mask of 0s and 1s, or a position with every cell open."""
        if told.kind is None and self.header is not None:
            return self._as_position()
        if cell := rules.first_cell(self.values > 1):
            raise self.error(cell, ONLY_NUMBERS)
        if told.kind is None:
            raise self.error((0, 0), MASK_OR_POSITION)
        return self._as_board(self.values.astype(np.bool_))
