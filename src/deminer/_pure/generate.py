"""Draws layouts of mines. What a key draws is frozen."""

from dataclasses import dataclass

import numpy as np

from deminer._interrupt import poll
from deminer._pure.rng import Purpose, stream
from deminer._types import Cell, Mask


@dataclass(frozen=True, slots=True)
class Deal:
    """What to draw. The caller has checked that the mines fit."""

    height: int
    width: int
    mines: int
    first_click: Cell
    reach: int  # Cells this near the click stay free: -1 for "any", 0 "safe", 1 "opening".
    seed: int

    def spared(self) -> list[int]:
        """The cells that stay free, as ascending row-major offsets."""
        row, col = self.first_click
        rows = range(max(row - self.reach, 0), min(row + self.reach + 1, self.height))
        cols = range(max(col - self.reach, 0), min(col + self.reach + 1, self.width))
        return [r * self.width + c for r in rows for c in cols]


def draw(deal: Deal, index: int, attempt: int) -> Mask:
    """One layout. All that leave the spared cells free are equally likely."""
    rng = stream(Purpose.BOARDS, deal.seed, index, attempt)
    mask = bytearray(deal.height * deal.width)
    spared = deal.spared()
    room = len(mask) - len(spared)

    # Robert Floyd's sampling: after each step, the mines are a uniform subset of 0..last.
    for last in range(room - deal.mines, room):
        poll()
        cell = rng.below(last + 1)
        mask[last if mask[cell] else cell] = 1

    # Each spared cell trades places with one of the empty cells at the end. A permutation keeps
    # the draw uniform, and in ascending order no trade touches a spared cell that is done.
    for empty, cell in enumerate(spared, room):
        mask[empty], mask[cell] = mask[cell], 0
    return np.frombuffer(mask, np.bool_).reshape(deal.height, deal.width)


def fill(out: Mask, mines: int, first_click: Cell, reach: int, seed: int, index: int) -> None:
    """Draw boards `index`, `index + 1`, ... into the stack `out`."""
    deal = Deal(out.shape[1], out.shape[2], mines, first_click, reach, seed)
    for k in range(len(out)):
        out[k] = draw(deal, index + k, 0)
