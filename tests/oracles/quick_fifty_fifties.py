"""The two quick rules by which the strategies find a 50/50, stated plainly."""

from collections.abc import Iterator
from itertools import combinations

from deminer._kernel.pure.counting.inference import ModelCount
from deminer._kernel.pure.guessing.fifty_fifties import Sides, is_half, is_hidden_from_all
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.types import Cell


def cells_to_guess_at_once(known: Knowledge, counts: ModelCount) -> set[Cell]:
    """A strategy takes the first such cell."""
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
        if is_half(counts.chances[start]):
            sides, chain = {start: 1}, [start]
            for cell in chain:
                for clue in known.clues_beside(cell):
                    others = known.clues[clue].cells - {cell}
                    if len(others) == 1 and (other := others.pop()) not in sides:
                        sides[other] = -sides[cell]
                        chain.append(other)
            if is_hidden_from_all(known, sides):
                yield sides
