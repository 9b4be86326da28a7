"""The guess of the `fast` strategy."""

from deminer._kernel.pure.counting.survey import Census
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.types import Cell

_TIE = 1e-9  # Scores this close may differ only by the order of a sum.


def safest_cell(known: Knowledge, census: Census) -> Cell:
    """The safest cell.

    Of those that tie, the one with the fewest undecided neighbours, since its number is the
    likeliest to decide them; and then the first in reading order.
    """
    lowest = min(census.chances[cell] for cell in known.undecided)
    tied = (cell for cell in known.undecided if census.chances[cell] - lowest <= _TIE * lowest)
    return min(tied, key=lambda c: (len(known.undecided.intersection(known.neighbours(c))), c))
