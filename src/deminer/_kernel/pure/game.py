"""The moves of a game."""

import threading

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.checks import as_cell
from deminer._kernel.pure.grid import block, flood, numbers_of
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN, Cell
from deminer.errors import GameOver

READY, PLAYING, WON, LOST = range(4)


class GameBase:
    """The base of `Game`, which has `_place_mines(row, col)` for a first reveal with no mines."""

    _board: object = None
    _mask: NDArray[np.bool_]
    _numbers: NDArray[np.uint8]

    def _start(self, height: int, width: int, mines: int, cells: bytearray, state: int) -> None:
        """Take over `cells`, one byte each, which are in `state`."""
        if hasattr(self, "_cells"):
            raise RuntimeError("a game starts only once")
        self._cells = np.frombuffer(cells, np.int8).reshape(height, width)
        self._height, self._width, self._mines, self._state = height, width, mines, state
        self._turn = threading.Lock()

    def _start_as(self, other: "GameBase") -> None:
        """Go on from where another game is, over the same mines."""
        with other._turn:
            cells = bytearray(other._view())
            self._start(other._height, other._width, other._mines, cells, other._state)
            if other._board is not None:
                self._board, self._mask, self._numbers = other._board, other._mask, other._numbers

    def _lay(self, board: object, mask: NDArray[np.uint8]) -> None:
        """Take a board and its mask."""
        self._mask = mask.view(np.bool_)
        self._numbers = numbers_of(self._mask)
        self._board = board

    def _place_mines(self, row: int, col: int) -> None:
        raise NotImplementedError

    def _view(self) -> memoryview:
        return self._cells.data.toreadonly()

    def _bytes(self) -> bytes:
        # NumPy gives up the GIL to copy, and another thread's move could then come halfway.
        return bytes(self._view())

    @property
    def mines_left(self) -> int:
        """The mines less the flags, which may be negative."""
        return self._mines - int(np.count_nonzero(self._cells == FLAG))

    def reveal(self, row: int, col: int) -> int:
        """Open a cell, and flood on from a 0. Returns how many cells opened, a mine included."""
        with self._turn:
            cell = self._check_move(row, col)
            if self._cells[cell] != HIDDEN:
                return 0
            if self._board is None:
                self._place_mines(*cell)
            return self._open([cell])

    def flag(self, row: int, col: int) -> None:
        """Put a flag on a covered cell, or take it off."""
        with self._turn:
            cell = self._check_move(row, col)
            if self._cells[cell] == HIDDEN:
                self._cells[cell] = FLAG
            elif self._cells[cell] == FLAG:
                self._cells[cell] = HIDDEN

    def chord(self, row: int, col: int) -> int:
        """Reveal around a number that has as many flags. Returns how many cells opened."""
        with self._turn:
            cell = self._check_move(row, col)
            around = list(block(*cell, self._height, self._width))
            if sum(self._cells[near] == FLAG for near in around) != self._cells[cell]:
                return 0
            return self._open(around)

    def _check_move(self, row: int, col: int) -> Cell:
        cell = as_cell((row, col), self._height, self._width)
        if self._state >= WON:
            raise GameOver(f"the game is over: it was {'lost' if self._state == LOST else 'won'}")
        return cell

    def _open(self, clicks: list[Cell]) -> int:
        hidden = self._cells == HIDDEN
        hit = [cell for cell in clicks if hidden[cell] and self._mask[cell]]
        opened = flood(clicks, hidden & ~self._mask, self._numbers)
        self._cells[opened] = self._numbers[opened]
        for cell in hit:
            self._cells[cell] = EXPLODED
        cleared = np.count_nonzero(self._cells < 0) == self._mines
        self._state = LOST if hit else WON if cleared else PLAYING
        return int(np.count_nonzero(opened)) + len(hit)
