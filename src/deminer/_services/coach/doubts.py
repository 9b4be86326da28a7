"""What still holds of a position that may have been misread, or cropped."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deminer._kernel.sides import SIDES, Cut
from deminer._kernel.types import HIDDEN, Cell
from deminer._solver.analysis import Analysis, analyse_quietly
from deminer._solver.consistency import clues_fit
from deminer.position import Position


class Firmness(NamedTuple):
    """`resting` are the cells that are certain only if the doubtful ones were read right."""

    resting: list[Cell]
    safe: list[Cell]
    mines: list[Cell]


def firmness(analysis: Analysis, doubtful: Sequence[Cell], budget: float = 1.0) -> Firmness:
    """Finds what is still certain with each doubtful cell covered.

    The total goes too, as a misread flag or side would make it wrong.
    """
    firm, position = analysis, analysis.position
    if doubtful:
        cells = position.cells.copy()
        cells[tuple(np.transpose(doubtful))] = HIDDEN
        firm = analyse_quietly(Position(cells, None, position.cut), False, budget, None)
    safe, mines = set(firm.safe) - set(doubtful), set(firm.certain_mines) - set(doubtful)
    resting = {*analysis.safe, *analysis.certain_mines} - safe - mines
    return Firmness(sorted(resting), sorted(safe), sorted(mines))


def cut_that_fits(position: Position) -> Cut:
    """The position's cut sides and as few more as will do, or none if no cut would help."""
    cut = SIDES
    if position.cut == cut or not clues_fit(Position(position.cells, None, cut)):
        return ()
    for side in SIDES:  # A crop most often keeps the top left corner, so those go first.
        fewer = tuple(other for other in cut if other != side)
        if side not in position.cut and clues_fit(Position(position.cells, None, fewer)):
            cut = fewer
    return () if cut == position.cut else cut
