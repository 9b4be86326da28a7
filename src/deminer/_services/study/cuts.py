"""Where a position that nothing fits may be a crop."""

from deminer._kernel.sides import SIDES, Cut
from deminer._solver.consistency import clues_fit
from deminer.position import Position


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
