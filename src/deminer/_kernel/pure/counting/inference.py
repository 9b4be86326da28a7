"""Takes a position from the cheap rules to the full count, and to an estimate if need be."""

from contextlib import suppress
from dataclasses import dataclass
from math import log10

from deminer._kernel.pure.counting.component import components, gather
from deminer._kernel.pure.counting.count import ExactCount, count
from deminer._kernel.pure.counting.diagram import Budget, Diagram, TooCostly, build
from deminer._kernel.pure.counting.estimate import estimate
from deminer._kernel.pure.logic.deduce import deduce_pairs
from deminer._kernel.pure.logic.knowledge import Contradiction, Knowledge
from deminer._kernel.types import Cell

DEFAULT_WORK = 3_000_000
QUICK_WORK = 20_000  # allowed whatever the budget
_WINDOWS = (24, 64)  # clues
_WINDOW_WORK_PER_CLUE = 200


@dataclass
class ModelCount:
    chances: dict[Cell, float]  # of the cells that were undecided; 0 or 1 only where proved
    log10_layouts: float
    exact: ExactCount | None  # None for an estimate


def infer(known: Knowledge, budget: float = 1.0) -> ModelCount:
    """Prove all that can be proved, and count the layouts."""
    deduce_pairs(known)
    work = allowance(budget)
    try:
        diagrams = _build_all(known, work)
        interior = sorted(cell for cell in known.undecided if not known.clues_beside(cell))
        counted = count(diagrams, interior, known.mines_left, work)
    except TooCostly:
        if not 0 <= known.mines_left <= len(known.undecided):
            raise Contradiction(None) from None
        return ModelCount(*estimate(known), None)
    layouts, mined = counted.layouts, counted.mined
    known.prove([cell for cell in mined if mined[cell] == 0], mines=False)
    known.prove([cell for cell in mined if mined[cell] == layouts], mines=True)
    deduce_pairs(known)
    return ModelCount(
        {cell: _share(mined[cell], layouts) for cell in mined}, log10(layouts), counted
    )


def infer_from_clues(known: Knowledge) -> None:
    """Prove all that the clues prove without the mine count, as far as the budget allows."""
    deduce_pairs(known)
    with suppress(TooCostly):
        for diagram in _build_all(known, Budget(DEFAULT_WORK)):
            prove_feasible(known, diagram)


def allowance(budget: float) -> Budget:
    return Budget(QUICK_WORK + budget * DEFAULT_WORK)


def build_small(known: Knowledge) -> list[Diagram] | None:
    """Every component's diagram. If one is large: None, once windows have been tried on it."""
    with suppress(TooCostly):
        return [build(component, Budget(QUICK_WORK)) for component in components(known)]
    for most in _WINDOWS:
        _prove_in_windows(known, most)
    return None


def _build_all(known: Knowledge, budget: Budget) -> list[Diagram]:
    if (diagrams := build_small(known)) is not None:
        return diagrams
    return [build(component, budget) for component in components(known)]


def _prove_in_windows(known: Knowledge, most: int) -> None:
    """Solve overlapping windows of clues: each cell proved helps to split a large component."""
    visited: set[Cell] = set()
    for seed in sorted(known.clues):
        if seed in known.clues and seed not in visited:
            window = gather(known, seed, most)
            visited.update(list(window.needs)[: most // 2])
            with suppress(TooCostly):
                prove_feasible(known, build(window, Budget(_WINDOW_WORK_PER_CLUE * most)))
            deduce_pairs(known)


def prove_feasible(known: Knowledge, diagram: Diagram) -> None:
    for box, edges in zip(diagram.boxes, diagram.layers, strict=True):
        feasible = {edge.mines for edge in edges}
        if feasible in ({0}, {len(box.cells)}):
            known.prove(box.cells, mines=feasible != {0})


def _share(mined: int, layouts: int) -> float:
    """mined / layouts, kept off 0 and 1 unless it is exactly that."""
    chance = mined / layouts
    return chance if mined in (0, layouts) else uncertain(chance)


def uncertain(chance: float) -> float:
    """Keep a chance off 0 and 1, which are reserved for what logic has proved."""
    return min(max(chance, 1e-300), 1 - 1.2e-16)
