"""A component's solutions, as the paths through a diagram with one layer for each box.

Partial solutions that leave the unfinished clues the same needs share a node.
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.counting.component import CellBox, Component
from deminer._kernel.pure.logic.knowledge import Contradiction
from deminer._kernel.types import Cell

Node: TypeAlias = tuple[int, ...]  # what each unfinished clue still needs


class Edge(NamedTuple):
    parent: Node
    child: Node
    mines: int  # in this layer's box


class TooCostly(Exception):
    """The budget does not allow this count."""


@dataclass
class Budget:
    left: float

    def spend(self, work: int) -> None:
        poll()
        self.left -= work
        if self.left < 0:
            raise TooCostly


@dataclass
class Diagram:
    boxes: list[CellBox]
    layers: list[list[Edge]]  # only edges on a whole path, from the node () to the node ()


def build(component: Component, budget: Budget) -> Diagram:
    cells_left = Counter(clue for box in component.boxes for clue in box.clues for _ in box.cells)
    unfinished: list[Cell] = []
    nodes: list[Node] = [()]
    layers = []
    for box in component.boxes:
        size = len(box.cells)
        budget.spend(len(nodes) * (size + 1))
        entering = [clue for clue in box.clues if clue not in unfinished]
        clues, fresh = unfinished + entering, tuple(component.needs[clue] for clue in entering)
        cells_left.subtract(dict.fromkeys(box.clues, size))
        unfinished = [clue for clue in clues if cells_left[clue]]
        edges = []
        for node in nodes:
            needs = dict(zip(clues, node + fresh, strict=True))
            fewest = max(0, *(needs[clue] - cells_left[clue] for clue in box.clues))
            most = min(size, *(needs[clue] for clue in box.clues))
            for mines in range(fewest, most + 1):
                child = tuple(needs[clue] - mines * (clue in box.clues) for clue in unfinished)
                edges.append(Edge(node, child, mines))
        if not edges:
            raise Contradiction(box.clues[0])
        layers.append(edges)
        nodes = list(dict.fromkeys(edge.child for edge in edges))

    alive: set[Node] = {()}
    for edges in reversed(layers):
        edges[:] = [edge for edge in edges if edge.child in alive]
        alive = {edge.parent for edge in edges}
    return Diagram(component.boxes, layers)
