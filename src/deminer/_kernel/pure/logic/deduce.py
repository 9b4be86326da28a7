"""The one-clue and two-clue rules. Each runs to its fixed point, whatever the order of steps."""

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.logic.knowledge import Contradiction, Knowledge
from deminer._kernel.types import Cell


def deduce_singles(known: Knowledge) -> None:
    while known.changed:
        poll()
        cell = known.changed.pop()
        clue = known.clues[cell]
        if not 0 <= clue.need <= len(clue.cells):
            raise Contradiction(cell)
        if clue.need in (0, len(clue.cells)):
            del known.clues[cell]
            known.prove(clue.cells, mines=clue.need > 0)
        else:
            known.unpaired.add(cell)


def deduce_pairs(known: Knowledge) -> None:
    deduce_singles(known)
    while known.unpaired:
        cell = known.unpaired.pop()
        if cell in known.clues and _pair_up(known, cell):
            known.unpaired.add(cell)
            deduce_singles(known)


def _pair_up(known: Knowledge, cell: Cell) -> bool:
    """Apply the first partner that proves something.

    If one clue needs as many more mines than another as it has cells of its own, those cells are
    mines and the other's own cells are safe. Two clues prove nothing else that one does not.
    """
    clue = known.clues[cell]
    for partner in {other for shared in clue.cells for other in known.clues_beside(shared)}:
        for more, fewer in ((clue, known.clues[partner]), (known.clues[partner], clue)):
            mines, safe = more.cells - fewer.cells, fewer.cells - more.cells
            if more.need - fewer.need == len(mines) and (mines or safe):
                known.prove(mines, mines=True)
                known.prove(safe, mines=False)
                return True
    return False
