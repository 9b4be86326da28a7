"""A sealed region is a component with a fixed number of mines and no covered neighbour.

No move elsewhere says anything of it, so it is a game of its own, and may as well be played now.
"""

from collections.abc import Iterator
from math import inf

from deminer._kernel.pure.counting.count import ExactCount
from deminer._kernel.pure.counting.diagram import Budget
from deminer._kernel.pure.guessing.endgame import Endgame
from deminer._kernel.pure.guessing.layouts import list_layouts
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.types import Cell


def guesses_in_sealed_regions(
    known: Knowledge, count: ExactCount, most_layouts: int
) -> Iterator[Cell]:
    """The best guesses of each sealed region that has few enough layouts."""
    for diagram, paths in zip(count.diagrams, count.paths, strict=True):
        cells = {cell for box in diagram.boxes for cell in box.cells}
        beside = {other for cell in cells for other in known.neighbours(cell)}
        (mines, layouts), *other_totals = paths[-1][()].items()
        if other_totals or beside & known.undecided - cells or layouts > most_layouts:
            continue
        game = Endgame(known, cells, list_layouts([diagram], [], mines, Budget(inf)), Budget(inf))
        best = game.wins(game.everything)
        yield from (cell for cell in cells if game.wins_after(game.everything, cell) == best)
