"""Draws layouts that fit a position, by walking back through the working of their count.

Each choice is made in proportion to the layouts that lie behind it, so all are equally likely.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import comb
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.base.rng import Purpose, Rng, stream
from deminer._kernel.pure.counting.count import ExactCount, Series
from deminer._kernel.pure.counting.diagram import Diagram, Edge, Node
from deminer._kernel.pure.counting.inference import infer
from deminer._kernel.pure.logic.knowledge import Contradiction, Knowledge
from deminer._kernel.types import Cell, Cells

Choice = TypeVar("Choice")
Arrivals: TypeAlias = list[dict[Node, list[Edge]]]  # by layer: the edges into each node


def sample(
    cells: Cells, mines: int, budget: float, seed: int, out: NDArray[np.uint8]
) -> bool | None:
    """Fill `out`. Returns False if the budget runs out, and None if no layout fits."""
    known = Knowledge(cells, mines)
    try:
        count = infer(known, budget).exact
    except Contradiction:
        return None
    if count is None:
        return False
    boxed = {cell for diagram in count.diagrams for box in diagram.boxes for cell in box.cells}
    interior = sorted(count.mined.keys() - boxed)
    certain = list(known.mines - count.mined.keys())
    arrivals = [_arrivals(diagram) for diagram in count.diagrams]
    out.fill(0)
    for index, mask in enumerate(out):
        poll()
        rng = stream(Purpose.SAMPLES, seed, index, 0)
        placed = certain + list(_draw_frontier(count, arrivals, rng))
        for cell in placed + _scatter(interior, mines - len(placed), rng):
            mask[cell] = 1
    return True


def _arrivals(diagram: Diagram) -> Arrivals:
    arrivals: Arrivals = [defaultdict(list) for _ in diagram.layers]
    for into, edges in zip(arrivals, diagram.layers, strict=True):
        for edge in edges:
            into[edge.child].append(edge)
    return arrivals


def _draw_frontier(count: ExactCount, arrivals: list[Arrivals], rng: Rng) -> Iterator[Cell]:
    """Draw the mines of all the diagrams together, and share them out from last to first."""
    left = _pick({n: count.before[-1][n] * ways for n, ways in count.interior_ways.items()}, rng)
    for index in reversed(range(len(count.diagrams))):
        paths, before = count.paths[index], count.before[index]
        own = _pick({n: ways * before.get(left - n, 0) for n, ways in paths[-1][()].items()}, rng)
        yield from _walk_back(count.diagrams[index], paths, arrivals[index], own, rng)
        left -= own


def _walk_back(
    diagram: Diagram, paths: list[dict[Node, Series]], arrivals: Arrivals, mines: int, rng: Rng
) -> Iterator[Cell]:
    node: Node = ()
    for layer in reversed(range(len(diagram.boxes))):
        cells = diagram.boxes[layer].cells
        weights = {
            edge: paths[layer][edge.parent].get(mines - edge.mines, 0)
            * comb(len(cells), edge.mines)
            for edge in arrivals[layer][node]
        }
        edge = _pick(weights, rng)
        yield from _scatter(cells, edge.mines, rng)
        node, mines = edge.parent, mines - edge.mines


def _pick(weights: Mapping[Choice, int], rng: Rng) -> Choice:
    left = rng.next_word() * sum(weights.values()) >> 64
    for choice, weight in weights.items():
        left -= weight
        if left < 0:
            return choice
    raise AssertionError("a count leads to no layout")


def _scatter(cells: list[Cell], mines: int, rng: Rng) -> list[Cell]:
    """A uniform choice of the cells, by Floyd's sampling."""
    chosen: set[int] = set()
    for last in range(len(cells) - mines, len(cells)):
        place = rng.below(last + 1)
        chosen.add(last if place in chosen else place)
    return [cells[place] for place in chosen]
