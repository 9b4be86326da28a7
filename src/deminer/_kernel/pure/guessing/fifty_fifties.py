"""Guesses that will have to be made sooner or later, at the same risk.

Making one at once loses nothing, and what it shows may spare another.
"""

from copy import deepcopy
from typing import TypeAlias

from deminer._kernel.pure.counting.inference import ModelCount, infer
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.types import Cell

Sides: TypeAlias = dict[Cell, int]  # The mines are all the cells of 1, or all those of -1.


def is_hidden_from_all(known: Knowledge, sides: Sides) -> bool:
    """Whether the mine count, and every other cell that could show a number, see both alike."""
    witnesses = {other for cell in sides for other in known.neighbours(cell)}
    return sum(sides.values()) == 0 and all(
        sum(sides.get(cell, 0) for cell in known.neighbours(witness)) == 0
        for witness in witnesses - sides.keys() - known.mines
    )


def fifty_fifty_of(known: Knowledge, counts: ModelCount, cell: Cell) -> list[Cell]:
    """By the definition: the unavoidable 50/50 that an undecided cell belongs to, or nothing."""
    if not is_half(counts.chances[cell]):
        return []
    mined, clear = _suppose(known, cell, mine=True), _suppose(known, cell, mine=False)
    sides = dict.fromkeys(mined.mines & clear.safe, 1) | dict.fromkeys(mined.safe & clear.mines, -1)
    return sorted(sides) if is_hidden_from_all(known, sides) else []


def _suppose(known: Knowledge, cell: Cell, *, mine: bool) -> Knowledge:
    supposed = deepcopy(known)
    supposed.prove([cell], mines=mine)
    infer(supposed)
    return supposed


def is_half(chance: float) -> bool:
    return abs(chance - 0.5) < 1e-9
