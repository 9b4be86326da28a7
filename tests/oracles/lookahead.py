"""One step of lookahead. The core counts all of a cell's numbers in one pass, and goes deeper."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np

from deminer._kernel.pure.analysis import count_outcomes
from deminer._kernel.types import Cell, Cells

LeafValue: TypeAlias = Callable[[Cells, int], float]  # the chance to win, from cells and mines


def guess_value(cells: Cells, mines: int, cell: Cell, leaf_value: LeafValue, rare: float) -> float:
    """The sum, over the numbers that a cell may show, of each one's chance times its value.

    A number whose share is `rare` or less is taken to be as good as the others.
    """
    chances = _chances_of_numbers(cells, mines, cell)
    safety = sum(chances.values())
    judged = {number: chance for number, chance in chances.items() if chance > rare * safety}
    wins = 0.0
    for number, chance in judged.items():
        after = cells.copy()
        after[cell] = number
        wins += chance * leaf_value(after, mines)
    return wins * safety / sum(judged.values())


def value_candidates(
    cells: Cells, mines: int, candidates: Iterable[Cell], leaf_value: LeafValue, rare: float
) -> dict[Cell, float]:
    """The values of all but the dead cells, which teach nothing. The highest is the guess."""
    return {
        cell: guess_value(cells, mines, cell, leaf_value, rare)
        for cell in candidates
        if len(_chances_of_numbers(cells, mines, cell)) > 1
    }


def _chances_of_numbers(cells: Cells, mines: int, cell: Cell) -> dict[int, float]:
    chances = np.zeros(9)
    count_outcomes(cells, mines, cell, chances)
    return {number: chance for number, chance in enumerate(chances.tolist()) if chance}
