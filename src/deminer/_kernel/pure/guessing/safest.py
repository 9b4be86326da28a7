"""The guess of the `fast` strategy."""

from deminer._kernel.pure.counting.inference import ModelCount
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.types import Cell

_TIE = 1e-9  # Scores this close may differ only by the order of a sum.


def safest_cell(known: Knowledge, counts: ModelCount) -> Cell:
    """The safest cell.

    Of those that tie, the one with the fewest undecided neighbours, since its number is the
    likeliest to decide them; and then the first in reading order.
    """
    lowest = min(counts.chances[cell] for cell in known.undecided)
    tied = (cell for cell in known.undecided if counts.chances[cell] - lowest <= _TIE * lowest)
    return min(tied, key=lambda c: (len(known.undecided.intersection(known.neighbours(c))), c))
