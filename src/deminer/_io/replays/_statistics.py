"""The figures by which the community compares games."""

from dataclasses import dataclass
from math import sqrt
from typing import Final

import numpy as np

from deminer._boards.grid import count_neighbours
from deminer._boards.metrics import bbbv, solved_bbbv
from deminer._kernel.types import FLAG, Cells
from deminer.board import Board
from deminer.level import Level

# As set in September 2023.
_STNB_FACTORS: Final = {Level(8, 8, 10): 36, Level(16, 16, 40): 162, Level(30, 16, 99): 435}


@dataclass(frozen=True, slots=True)
class Statistics:
    """A game's counts, and the ratios of them. A ratio over zero is None."""

    milliseconds: int
    bbbv: int
    solved_bbbv: int
    left: int
    right: int
    double: int
    effective: int
    flags: int
    no_flags: bool
    path: float | None

    clicks: int
    bbbv_per_second: float | None
    ioe: float | None
    correctness: float | None
    throughput: float | None
    rqp: float | None
    stnb: float | None


def statistics_of(
    board: Board, cells: Cells, counts: list[int], milliseconds: int, path: float | None, won: bool
) -> Statistics:
    """From the last position's `cells`, and the `counts` that the back end's playback gives."""
    left, right, double, effective, mines_flagged = counts
    seconds, clicks, total = milliseconds / 1000, left + right + double, bbbv(board)
    solved = total if won else _count_solved(board, cells)
    factor = _STNB_FACTORS.get(board.level)
    return Statistics(
        *(milliseconds, total, solved, left, right, double, effective),
        flags=int(np.count_nonzero(cells == FLAG)),
        no_flags=not mines_flagged,
        path=path,
        clicks=clicks,
        bbbv_per_second=_ratio(solved, seconds),
        ioe=_ratio(solved, clicks),
        correctness=_ratio(effective, clicks),
        throughput=_ratio(solved, effective),
        rqp=_ratio(seconds**2, solved),
        stnb=_ratio(factor * solved * sqrt(solved / total), seconds**1.7) if factor else None,
    )


def _count_solved(board: Board, cells: Cells) -> int:
    """The 3BV solved. Rankings count an opening once its zeros are open, whatever its rim."""
    zeros = (board.numbers == 0) & ~board.mask
    rims = (count_neighbours(zeros) > 0) & ~zeros
    return solved_bbbv(board.mask, np.where(rims, np.int8(0), cells))


def _ratio(top: float, bottom: float) -> float | None:
    return top / bottom if bottom else None
