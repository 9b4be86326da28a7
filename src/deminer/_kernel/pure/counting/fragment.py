"""Probabilities with no total: a layout weighs the odds of a mine, once for each that it holds.

No count ties the components together, so each is weighed alone.
"""

from collections import defaultdict
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from math import comb, log10

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.counting.component import Component, components
from deminer._kernel.pure.counting.diagram import Budget, Diagram, Node, TooCostly, build
from deminer._kernel.pure.counting.estimate import estimate_alone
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

# Powers of the odds can leave a float's range on any board.
_WIDE = Context(prec=24, Emin=MIN_EMIN, Emax=MAX_EMAX)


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
    parts += [_count_alone(diagram, odds) for diagram in diagrams]
    for diagram in diagrams:
        prove_feasible(known, diagram)
    chances = {cell: chance for found, _ in parts for cell, chance in found.items()}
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


def _count_alone(diagram: Diagram, odds: float) -> tuple[dict[Cell, float], float]:
    """The chances and log10 of the layouts, by a forward and a backward pass."""
    sizes = [len(box.cells) for box in diagram.boxes]
    with localcontext(_WIDE):
        powers = [Decimal(odds) ** mines for mines in range(9)]
        layouts: dict[Node, int] = {(): 1}
        before: list[dict[Node, Decimal]] = [{(): Decimal(1)}]
        for size, edges in zip(sizes, diagram.layers, strict=True):
            poll()
            earlier, layouts = layouts, defaultdict(int)
            before.append(defaultdict(Decimal))
            for parent, child, mines in edges:
                layouts[child] += earlier[parent] * comb(size, mines)
                before[-1][child] += before[-2][parent] * comb(size, mines) * powers[mines]

        chances = {}
        after: dict[Node, Decimal] = {(): Decimal(1)}
        for index in reversed(range(len(sizes))):
            poll()
            later, after, mined = after, defaultdict(Decimal), Decimal(0)
            for parent, child, mines in diagram.layers[index]:
                flow = later[child] * comb(sizes[index], mines) * powers[mines]
                after[parent] += flow
                mined += before[index][parent] * flow * mines
            chance = uncertain(float(mined / sizes[index] / before[-1][()]))
            chances.update(dict.fromkeys(diagram.boxes[index].cells, chance))
    return chances, log10(layouts[()])
