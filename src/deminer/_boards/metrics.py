"""What a board asks of a player: its 3BV in clicks, and its grade in logic."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from deminer._kernel import backend
from deminer._kernel.checks import MAX_SOLVER_CELLS, as_cell, as_cells, as_mask, check_size
from deminer._kernel.difficulty import DEMANDS, Difficulty
from deminer._kernel.types import Cell, Logic, Mask
from deminer.board import Board
from deminer.errors import InvalidInput


@dataclass(frozen=True, slots=True)
class Grade:
    """How hard a board is. If it needs a guess, the steps are those up to the first one."""

    logic: Logic | None  # the easiest that clears it
    pair_steps: int  # the times that one clue at a time runs out, and two clues go on
    full_steps: int  # the times that both run out, and a longer proof goes on

    @property
    def difficulty(self) -> Difficulty | None:
        """The grade in a word, or None for a board that needs a guess."""
        if self.logic is None:
            return None
        steps = self.pair_steps, self.full_steps
        return next((name for name in DEMANDS if DEMANDS[name].is_met(*steps)), "easy")


def grade(board: Board | ArrayLike, first_click: Cell | None = None) -> Grade:
    """Play a board with the easiest logic that goes on, and count the harder steps.

    `first_click` defaults to the board's own, and else to the centre. A mine there is a guess.
    """
    mask, click = as_mask_and_click(board, first_click)
    if mask[click]:
        return Grade(None, 0, 0)
    cleared, pair_steps, full_steps = backend.generate.count_steps(mask, click)
    logic: Logic = "full" if full_steps else "pairs" if pair_steps else "single"
    return Grade(logic if cleared else None, pair_steps, full_steps)


def as_mask_and_click(board: Board | ArrayLike, first_click: Cell | None) -> tuple[Mask, Cell]:
    """The click defaults to the board's own, and else to the centre."""
    if isinstance(board, Board):
        mask, own = board.mask, board.first_click
    else:
        mask, own = as_mask(board, limit=MAX_SOLVER_CELLS), None
    height, width = mask.shape
    check_size(height, width, MAX_SOLVER_CELLS)
    if first_click is None:
        return mask, own or (height // 2, width // 2)
    return mask, as_cell(first_click, height, width, "first_click")


def bbbv(mask: ArrayLike | Board) -> Any:
    """The 3BV of a mask or a board as an int, or of a stack of masks as an int64 array."""
    masks = mask.mask if isinstance(mask, Board) else mask
    # The checks take longer than the count, so the back end makes them in passing where it can.
    found = backend.metrics.count_bbbv(masks) if backend.grid.has_mask_form(masks) else None
    return backend.metrics.count_bbbv(as_mask(masks, (2, 3))) if found is None else found


def solved_bbbv(mask: ArrayLike, cells: ArrayLike) -> int:
    """The part of a mask's 3BV that a position's cells have solved.

    An opening counts once it is open with all its rim, so the whole 3BV means a cleared board.
    """
    mines, shown = as_mask(mask), as_cells(cells)
    if mines.shape != shown.shape:
        raise InvalidInput(f"the mask has shape {mines.shape}, but the cells have {shown.shape}")
    return backend.metrics.solved_bbbv(mines, shown >= 0)
