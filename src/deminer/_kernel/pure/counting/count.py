"""Exact counts of layouts, in Python's unbounded integers."""

from collections import defaultdict
from dataclasses import dataclass
from math import comb
from typing import TypeAlias

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.counting.diagram import Budget, Diagram, Node
from deminer._kernel.pure.logic.knowledge import Contradiction
from deminer._kernel.types import Cell

Series: TypeAlias = dict[int, int]  # layouts, by their number of mines


@dataclass
class ExactCount:
    """The layouts of the undecided cells, with the working that `sample` walks back through."""

    diagrams: list[Diagram]
    paths: list[list[dict[Node, Series]]]  # by diagram and layer: what reaches each node
    before: list[Series]  # entry i: all the diagrams before diagram i, together
    interior_ways: Series  # by the mines in all the diagrams
    layouts: int
    mined: dict[Cell, int]  # the layouts with a mine on each cell


def count(diagrams: list[Diagram], interior: list[Cell], mines: int, budget: Budget) -> ExactCount:
    paths = [_count_paths(diagram, budget) for diagram in diagrams]
    before = [{0: 1}]
    for layers in paths:
        before.append(_convolve(before[-1], layers[-1][()], budget))
    interior_ways = _interior_ways(len(interior), mines, before[-1], budget)
    layouts = sum(before[-1][used] * ways for used, ways in interior_ways.items())
    if not layouts:
        raise Contradiction(None)

    interior_mines = sum(
        before[-1][used] * ways * (mines - used) for used, ways in interior_ways.items()
    )
    mined = dict.fromkeys(interior, interior_mines // max(len(interior), 1))
    beyond = interior_ways  # the layouts of all later cells, by the mines used before them
    for index in reversed(range(len(diagrams))):
        own = paths[index][-1][()]
        outside = _complete(own, before[index], beyond, budget)
        mined.update(_backward_pass(diagrams[index], paths[index], outside))
        beyond = _complete(before[index], own, beyond, budget)
    return ExactCount(diagrams, paths, before, interior_ways, layouts, mined)


def _count_paths(diagram: Diagram, budget: Budget) -> list[dict[Node, Series]]:
    paths: list[dict[Node, Series]] = [{(): {0: 1}}]
    for box, edges in zip(diagram.boxes, diagram.layers, strict=True):
        budget.spend(sum(len(paths[-1][edge.parent]) for edge in edges) // 4)
        reached: dict[Node, Series] = defaultdict(lambda: defaultdict(int))
        for parent, child, mines in edges:
            ways, series = comb(len(box.cells), mines), reached[child]
            for used, layouts in paths[-1][parent].items():
                series[used + mines] += layouts * ways
        paths.append(reached)
    return paths


def _convolve(first: Series, second: Series, budget: Budget) -> Series:
    budget.spend(len(first) * len(second) // 4)
    both: Series = defaultdict(int)
    for mines, layouts in first.items():
        for more, ways in second.items():
            both[mines + more] += layouts * ways
    return both


def _interior_ways(cells: int, mines: int, frontier: Series, budget: Budget) -> Series:
    fewest, most = max(mines - max(frontier), 0), min(mines - min(frontier), cells)
    budget.spend(cells * (cells + len(frontier) * 100) // 200_000)  # The integers grow long.
    ways, by_used = comb(cells, fewest), {}
    for left in range(fewest, most + 1):
        if mines - left in frontier:
            by_used[mines - left] = ways
        ways = ways * (cells - left) // (left + 1)
    return by_used


def _complete(own: Series, other: Series, beyond: Series, budget: Budget) -> Series:
    """For each number of mines in `own`, the layouts of `other` and of what lies beyond both."""
    budget.spend(len(own) * len(other) // 4)
    return {
        mines: sum(ways * beyond.get(mines + more, 0) for more, ways in other.items())
        for mines in own
    }


def _backward_pass(
    diagram: Diagram, paths: list[dict[Node, Series]], outside: Series
) -> dict[Cell, int]:
    """The backward pass: the layouts with a mine on each of the diagram's cells."""
    mined = {}
    onward: dict[Node, Series] = {(): outside}
    for index in reversed(range(len(diagram.boxes))):
        poll()
        cells, total = diagram.boxes[index].cells, 0
        earlier: dict[Node, Series] = defaultdict(lambda: defaultdict(int))
        for parent, child, mines in diagram.layers[index]:
            ways = comb(len(cells), mines)
            for used, layouts in paths[index][parent].items():
                flow = ways * onward[child][used + mines]
                earlier[parent][used] += flow
                total += layouts * flow * mines
        mined.update(dict.fromkeys(cells, total // len(cells)))
        onward = earlier
    return mined
