"""Probabilities with no total: a layout weighs the odds of a mine, once for each that it holds.

No count ties the components together, so each is weighed alone.
"""

from math import log10

from deminer._kernel.pure.counting.component import Component, components
from deminer._kernel.pure.counting.diagram import Budget, Diagram, TooCostly, build
from deminer._kernel.pure.counting.estimate import estimate_alone
from deminer._kernel.pure.counting.independent import count_at_odds
from deminer._kernel.pure.counting.inference import (
    QUICK_WORK,
    allowance,
    build_small,
    prove_feasible,
    uncertain,
)
from deminer._kernel.pure.logic.deduce import deduce_pairs
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.types import Cell


def infer_fragment(
    known: Knowledge, density: float, budget: float = 1.0
) -> tuple[dict[Cell, float], float, bool]:
    """Prove what holds under every total.

    Returns the chances of the other cells, log10 of the layouts, and whether these are exact.
    """
    deduce_pairs(known)
    diagrams, too_large = build_small(known), list[Component]()
    if diagrams is None:
        diagrams, too_large = _build_within(known, allowance(budget))
    odds = density / (1 - density)
    parts = [estimate_alone(known, component, odds) for component in too_large]
    parts += [count_at_odds(diagram, [odds] * len(diagram.boxes)) for diagram in diagrams]
    for diagram in diagrams:
        prove_feasible(known, diagram)
    chances = {cell: uncertain(chance) for found, _ in parts for cell, chance in found.items()}
    interior = known.undecided - chances.keys()
    chances |= dict.fromkeys(interior, uncertain(density))
    return chances, sum(digits for _, digits in parts) + len(interior) * log10(2), not too_large


def _build_within(known: Knowledge, budget: Budget) -> tuple[list[Diagram], list[Component]]:
    """The diagrams that the budget allows, and the components that are left without one."""
    diagrams, too_large = [], []
    for component in components(known):
        try:
            diagrams.append(build(component, budget if budget.left > QUICK_WORK else allowance(0)))
        except TooCostly:
            too_large.append(component)
    return diagrams, too_large
