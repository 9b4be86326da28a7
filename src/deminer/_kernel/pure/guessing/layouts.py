"""Lists every layout of a small position."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product
from typing import TypeAlias

from deminer._kernel.pure.counting.diagram import Budget, Diagram, Node
from deminer._kernel.types import Cell

Layout: TypeAlias = frozenset[Cell]  # the mines among the undecided cells


def list_layouts(
    diagrams: Sequence[Diagram], interior: Sequence[Cell], mines: int, budget: Budget
) -> list[Layout]:
    frontiers: list[Layout] = [frozenset()]
    for diagram in diagrams:
        solutions = list(_solutions(diagram, 0, (), budget))
        budget.spend(len(frontiers) * len(solutions))
        frontiers = [a | b for a, b in product(frontiers, solutions) if len(a) + len(b) <= mines]
    return [
        frontier.union(inside)
        for frontier in frontiers
        for inside in combinations(interior, mines - len(frontier))
    ]


def _solutions(diagram: Diagram, layer: int, node: Node, budget: Budget) -> Iterator[Layout]:
    """The mines along each path from a node to the diagram's end."""
    budget.spend(1)
    if layer == len(diagram.boxes):
        yield frozenset()
        return
    for edge in diagram.layers[layer]:
        if edge.parent == node:
            for rest in _solutions(diagram, layer + 1, edge.child, budget):
                for own in combinations(diagram.boxes[layer].cells, edge.mines):
                    yield frozenset(chain(own, rest))
