"""Guesses that will have to be made sooner or later, at the same risk.

Making one at once loses nothing, and what it shows may spare another.
"""

from collections.abc import Iterator
from copy import deepcopy
from itertools import combinations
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
    if not _is_half(counts.chances[cell]):
        return []
    mined, clear = _suppose(known, cell, mine=True), _suppose(known, cell, mine=False)
    sides = dict.fromkeys(mined.mines & clear.safe, 1) | dict.fromkeys(mined.safe & clear.mines, -1)
    return sorted(sides) if is_hidden_from_all(known, sides) else []


def cells_to_guess_at_once(known: Knowledge, counts: ModelCount) -> set[Cell]:
    """By the two quick rules that the strategies use. They take the first such cell."""
    return {
        cell for sides in (*_hidden_pairs(known, counts), *_chains(known, counts)) for cell in sides
    }


def _hidden_pairs(known: Knowledge, counts: ModelCount) -> Iterator[Sides]:
    """Pairs that no number can tell apart, in a box that holds at most one mine.

    Either both are safe or they are a 50/50, so opening one risks nothing that could be saved.
    """
    for diagram in counts.exact.diagrams if counts.exact else ():
        for box, edges in zip(diagram.boxes, diagram.layers, strict=True):
            if max(edge.mines for edge in edges) <= 1:
                pairs = ({first: 1, second: -1} for first, second in combinations(box.cells, 2))
                yield from (pair for pair in pairs if is_hidden_from_all(known, pair))


def _chains(known: Knowledge, counts: ModelCount) -> Iterator[Sides]:
    """Cells linked by clues that each leave one mine to two of them."""
    for start in known.undecided:
        if _is_half(counts.chances[start]):
            sides, chain = {start: 1}, [start]
            for cell in chain:
                for clue in known.clues_beside(cell):
                    others = known.clues[clue].cells - {cell}
                    if len(others) == 1 and (other := others.pop()) not in sides:
                        sides[other] = -sides[cell]
                        chain.append(other)
            if is_hidden_from_all(known, sides):
                yield sides


def _suppose(known: Knowledge, cell: Cell, *, mine: bool) -> Knowledge:
    supposed = deepcopy(known)
    supposed.prove([cell], mines=mine)
    infer(supposed)
    return supposed


def _is_half(chance: float) -> bool:
    return abs(chance - 0.5) < 1e-9
