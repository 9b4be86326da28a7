"""Checks a total of mines against the clues, for a position that cannot be counted."""

from math import ceil
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.interrupt import poll
from deminer._kernel.types import Mask

_STEP: Final = 1 / 8  # A clue has at most 8 cells, and a cell 8 clues.
_MOST_ROUNDS: Final = 300
_FEWEST_ROUNDS: Final = 40
_CELL_VISITS: Final = 20_000_000  # in all the rounds, unless that makes them too few


def leaning(numbers: NDArray[np.int8], chances: NDArray[np.float64], total: int) -> int:
    """1 if an estimate's clues want more mines than the total, -1 if fewer, and otherwise 0.

    An estimate that is forced to a wrong total misses it, or else misses its clues, all one way.
    `numbers` is negative where there is no clue, and `chances` is 0 or 1 on every decided cell.
    """
    excess = chances.sum() - total
    if abs(excess) > max(0.5, total / 10_000):
        return 1 if excess > 0 else -1
    live = (numbers >= 0) & (_around(chances % 1) > 0)
    unmet = (numbers - _around(chances))[live].sum()
    return int(np.sign(unmet)) if abs(unmet) > 1 + np.count_nonzero(live) / 200 else 0


def mine_bound(numbers: NDArray[np.int8], mines: Mask, undecided: Mask, *, most: bool) -> int:
    """No layout has fewer mines than this, or if `most` more. The known `mines` are included.

    Put a price on each clue, and charge each cell the prices of the clues beside it. Every layout
    then pays the same: the clues' needs at their prices. So whatever the prices, that sum, less
    all that cells are charged above 1, is at most the number of mines. Good prices are found by
    Chambolle and Pock's primal-dual method.
    """
    sign = -1 if most else 1
    is_clue = numbers >= 0
    needs = is_clue * (numbers - _around(mines.astype(np.float64)))
    prices, held = np.zeros(numbers.shape), undecided * 0.5
    best = -np.inf
    for _ in range(min(max(_CELL_VISITS // numbers.size, _FEWEST_ROUNDS), _MOST_ROUNDS)):
        poll()
        excess = undecided * (_around(prices) - sign)
        best = max(best, (prices * needs).sum() - np.maximum(excess, 0).sum())
        earlier, held = held, np.clip(held + _STEP * excess, 0, 1)
        prices += _STEP * is_clue * (needs - _around(2 * held - earlier))
    return int(np.count_nonzero(mines)) + sign * ceil(best - 1e-3)  # less any rounding error


def _around(values: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
    """The sum of each cell's neighbours."""
    blocks = np.zeros(values.shape)
    blocks[:, 1:] += values[:, :-1]
    blocks[:, :-1] += values[:, 1:]
    rows = blocks + values
    blocks[1:] += rows[:-1]
    blocks[:-1] += rows[1:]
    return blocks
