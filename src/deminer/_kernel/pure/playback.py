"""Plays mouse events on a board, and counts the clicks as the community's rankings do."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from deminer._kernel import mouse
from deminer._kernel.interrupt import poll
from deminer._kernel.mouse import Events
from deminer._kernel.pure.game import READY, WON, GameBase
from deminer._kernel.types import FLAG, HIDDEN, Cell, Cells, Mask


def play(
    mask: Mask,
    events: Events,
    cells: Cells,
    effects: NDArray[np.uint8],
    square: int,
    marks: bool,
    left_chords: bool,
) -> tuple[int, int, int, int, int, int, int, float]:
    """Write the last position into `cells`, and what each event did into `effects`.

    `square` is a cell's side in pixels. With `marks`, a flag turns into a question mark before
    it goes. With `left_chords`, a left click on an open cell is a chord.

    Returns the game's state, the events played, the left, right, double and effective clicks,
    the mines that were ever flagged, and the path in pixels.
    """
    player = ClickCounter(mask, marks, left_chords)
    height, width = mask.shape
    played, path, last = 0, 0.0, None
    for _, kind, x, y in events.tolist():
        poll()
        on_board = 0 <= x < width * square and 0 <= y < height * square
        cell = (y // square, x // square) if on_board and kind != mouse.SWITCH_MARKS else None
        effects[played] = player.take(kind, cell)
        played += 1
        if player.state == READY:
            if kind != mouse.MOVE and player.game.mines_left == player.mines:
                player.forget_clicks()
        elif cell:
            if last:
                across, down = float(x - last[0]), float(y - last[1])
                path += sqrt(across * across + down * down)
            last = x, y
        if player.state >= WON:
            break
    cells[:] = player.cells
    clicks = player.left, player.right, player.double, player.opening + len(player.found)
    return player.state, played, *clicks, len(player.found), path


class ClickCounter:
    def __init__(self, mask: Mask, marks: bool, left_chords: bool) -> None:
        self.mask, self.marks, self.left_chords = mask, marks, left_chords
        self.mines = int(mask.sum())
        self.game = GameBase()
        covered = bytearray(np.full(mask.shape, HIDDEN, np.int8).data)
        self.game._start(mask.shape[0], mask.shape[1], self.mines, covered, READY)
        self.game._lay(mask, mask.view(np.uint8))
        self.cells = self.game._cells
        self.marked: set[Cell] = set()
        self.left_held = self.right_held = self.shifted = False
        self.spent = False  # The left button has chorded, so its release does nothing.
        self.forget_clicks()

    @property
    def state(self) -> int:
        return self.game._state

    def forget_clicks(self) -> None:
        self.left = self.right = self.double = self.opening = 0
        self.found: set[Cell] = set()  # the mines that have had a flag
        self.idle = False  # The right press did nothing, so it may be half of a chord.

    def take(self, kind: int, cell: Cell | None) -> int:
        effect = mouse.NOTHING
        if kind in (mouse.LEFT_DOWN, mouse.SHIFT_LEFT_DOWN) and not self.left_held:
            self.left_held, self.spent, self.shifted = True, False, kind != mouse.LEFT_DOWN
        elif kind == mouse.LEFT_UP and self.left_held:
            self.left_held = False
            effect = self.release_left(cell)
        elif kind == mouse.RIGHT_DOWN and not self.right_held:
            self.right_held = True
            if not self.left_held:
                effect = self.click_right(cell)
        elif kind == mouse.RIGHT_UP and self.right_held:
            if self.left_held:
                effect, self.spent = self.chord_with_both(cell), True
            self.right_held = self.idle = False
        elif kind == mouse.MIDDLE_UP:
            effect = self.chord(cell)
        elif kind == mouse.EARLY_FLAG and cell and self.cells[cell] == HIDDEN:
            self.marked.discard(cell)
            effect = self.click_right(cell)
        elif kind == mouse.SWITCH_MARKS:
            self.marks = not self.marks
        return effect

    def release_left(self, cell: Cell | None) -> int:
        if self.right_held or self.shifted:
            return self.chord_with_both(cell)
        if self.spent:
            return mouse.NOTHING
        if self.left_chords and cell and self.cells[cell] >= 0:
            return self.chord(cell)
        self.left += 1
        if not cell or not self.game.reveal(*cell):
            return mouse.NOTHING
        self.opening += not self.mask[cell]
        return mouse.REVEALED

    def click_right(self, cell: Cell | None) -> int:
        self.right += 1
        if not cell or self.cells[cell] >= 0:
            self.idle = True
            return mouse.NOTHING
        if cell in self.marked:
            self.marked.remove(cell)
            return mouse.UNMARKED
        if self.cells[cell] == FLAG and self.marks:
            self.marked.add(cell)
        if self.mask[cell]:
            self.found.add(cell)
        self.game.flag(*cell)
        return mouse.FLAGGED

    def chord_with_both(self, cell: Cell | None) -> int:
        self.right -= self.idle
        self.idle = False
        return self.chord(cell)

    def chord(self, cell: Cell | None) -> int:
        self.double += cell is not None
        if not cell or not self.game.chord(*cell):
            return mouse.CHORDED_IN_VAIN
        self.opening += 1
        return mouse.CHORDED
