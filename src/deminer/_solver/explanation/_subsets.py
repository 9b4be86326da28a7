"""Puts questions about sets of clues to the solver, and looks for small sets."""

from collections.abc import Callable, Sequence
from typing import Final

from deminer._kernel.interrupt import poll
from deminer._kernel.types import Cell
from deminer._solver.consistency import fits, proves
from deminer._solver.explanation._clues import Clues

# Work is counted in clues handed to the solver, not in time, so that answers repeat.
_ALLOWANCE: Final = 100_000
_COST_OF_A_CALL: Final = 20
_CELLS_PER_UNIT: Final = 64


class Oracle:
    """The solver, within an allowance. What it cannot afford to show is taken as not shown."""

    def __init__(self, clues: Clues, allowance: int = 0) -> None:
        self._clues = clues
        self._allowance = _ALLOWANCE + allowance

    @property
    def is_spent(self) -> bool:
        return self._allowance <= 0

    def proves(self, chosen: Sequence[Cell], cell: Cell, *, count: bool) -> bool:
        self._charge(chosen, count=count)
        return proves(self._clues.position, chosen, cell, count=count)

    def refutes(self, chosen: Sequence[Cell]) -> bool:
        """Whether no layout, of any number of mines, satisfies these clues."""
        self._charge(chosen, count=False)
        return not fits(self._clues.position, chosen)

    def shrink(self, chosen: Sequence[Cell], enough: Callable[[list[Cell]], bool]) -> list[Cell]:
        """Drop clues while the rest are enough: the last first, in runs that halve in length.

        Unless the allowance runs out, no single clue of the result can be dropped.
        """
        kept = list(chosen)
        run = len(kept)
        while run:
            run = (min(run, len(kept)) + 1) // 2
            end = len(kept)
            while end > 0 and not self.is_spent:
                start = max(end - run, 0)
                if enough(fewer := kept[:start] + kept[end:]):
                    kept = fewer
                end = start
            if run == 1:
                break
        return kept

    def _charge(self, chosen: Sequence[Cell], *, count: bool) -> None:
        poll()
        cells_read = self._clues.cells.size if count else 0
        self._allowance -= _COST_OF_A_CALL + len(chosen) + cells_read // _CELLS_PER_UNIT
