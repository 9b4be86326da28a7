"""What is at fault in a position that nothing fits: it may be a crop, or have another total."""

from typing import Final

from deminer._boards.grid import count_neighbours
from deminer._kernel.sides import SIDES, Cut
from deminer._kernel.types import Cell
from deminer._solver.consistency import cells_where, clues_fit, fits
from deminer.position import Position

_MOST_WORK: Final = 500_000  # cells, over all the analyses that look for clues to blame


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


def clues_against_total(position: Position) -> list[Cell]:
    """Clues that the total rules out together, with none to spare.

    There are none if the total would not fit with no clue at all, or if there are too many to try.
    """
    cells = position.cells
    clues = cells_where((cells >= 0) & (count_neighbours(cells < 0) > 0))
    if len(clues) * cells.size > _MOST_WORK:
        return []
    for clue in clues.copy():
        if not fits(position, rest := [other for other in clues if other != clue], count=True):
            clues = rest
    return clues
