"""Counts one diagram on its own, by a forward and a backward pass, with no total to meet."""

from collections import defaultdict
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from math import comb, log10

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.counting.diagram import Diagram, Node
from deminer._kernel.types import Cell

# Powers of the odds can leave a float's range on any board.
_WIDE = Context(prec=24, Emin=MIN_EMIN, Emax=MAX_EMAX)


def count_at_odds(diagram: Diagram, odds: list[float]) -> tuple[dict[Cell, float], float]:
    """The chances and log10 of the layouts, given the odds of a mine in each box."""
    sizes = [len(box.cells) for box in diagram.boxes]
    with localcontext(_WIDE):
        weights = [
            [comb(size, mines) * (+Decimal(box_odds)) ** mines for mines in range(size + 1)]
            for size, box_odds in zip(sizes, odds, strict=True)
        ]
        layouts: dict[Node, int] = {(): 1}
        before: list[dict[Node, Decimal]] = [{(): Decimal(1)}]
        for size, weight, edges in zip(sizes, weights, diagram.layers, strict=True):
            poll()
            earlier, layouts = layouts, defaultdict(int)
            before.append(defaultdict(Decimal))
            for parent, child, mines in edges:
                layouts[child] += earlier[parent] * comb(size, mines)
                before[-1][child] += before[-2][parent] * weight[mines]

        chances = {}
        after: dict[Node, Decimal] = {(): Decimal(1)}
        for index in reversed(range(len(sizes))):
            poll()
            later, after, mined = after, defaultdict(Decimal), Decimal(0)
            for parent, child, mines in diagram.layers[index]:
                flow = later[child] * weights[index][mines]
                after[parent] += flow
                mined += before[index][parent] * flow * mines
            chance = float(mined / sizes[index] / before[-1][()])
            chances.update(dict.fromkeys(diagram.boxes[index].cells, chance))
    return chances, log10(layouts[()])
