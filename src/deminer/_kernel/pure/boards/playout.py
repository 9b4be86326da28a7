"""A solver in a game: the one place where what it proves meets the board."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from deminer._kernel.pure.boards.referee import Referee
from deminer._kernel.pure.counting.inference import ModelCount, infer
from deminer._kernel.pure.logic.deduce import deduce_pairs
from deminer._kernel.pure.logic.knowledge import Contradiction, Knowledge
from deminer._kernel.types import Cell, Cells, Mask
from deminer.errors import FalseProof

_DISAGREEMENT = "what the solver has proved does not agree with the board"


def click(known: Knowledge, referee: Referee, cell: Cell) -> int | None:
    """Open a cell and learn its number. None if it is a mine that was not proved safe."""
    number = referee.reveal(cell)
    if number is not None:
        known.open(cell, number)
    elif cell in known.safe:
        raise FalseProof(f"the solver proved {cell} safe, wrongly")
    return number


class Playout:
    """The solver sees only `cells`, and the referee says who won."""

    def __init__(self, mask: Mask, cells: Cells) -> None:
        self.referee = Referee(mask, cells >= 0)
        self.cells, self.mines = cells.copy(), int(np.count_nonzero(mask))
        self.known = Knowledge(cells, self.mines)

    def click_and_flood(self, cell: Cell) -> bool:
        """Open a cell as a `Game` does. False if it is a mine."""
        flood = [cell]
        for reached in flood:
            if self.cells[reached] < 0:
                number = click(self.known, self.referee, reached)
                if number is None:
                    return False
                self.cells[reached] = number
                flood.extend(() if number else self.known.neighbours(reached))
        return True

    def infer_if_stuck(self) -> ModelCount | None:
        """Prove some cells safe, in a game that goes on, or else return the count."""
        deduce_pairs(self.known)
        counts = None if self.known.safe else infer(self.known)
        if counts and counts.exact is None and not self.known.safe:
            # An estimate must depend on this position alone, not on what earlier ones proved.
            self.known = Knowledge(self.cells, self.mines)
            counts = infer(self.known)
        if not self.known.safe and self.known.is_cleared:
            raise FalseProof(_DISAGREEMENT)
        return None if self.known.safe else counts

    def open_all_safe(self) -> None:
        while not self.referee.is_won and not self.infer_if_stuck():
            for cell in sorted(self.known.safe):
                self.click_and_flood(cell)


@contextmanager
def disagreement_is_a_fault() -> Iterator[None]:
    """A real board fits its own numbers, so only a false proof leaves no layout."""
    try:
        yield
    except Contradiction:
        raise FalseProof(_DISAGREEMENT) from None
