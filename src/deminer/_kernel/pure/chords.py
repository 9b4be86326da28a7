"""The chords that clear a known board in the fewest clicks."""

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.chord_graph import NONE, Choice, ChordGraph
from deminer._kernel.pure.boards.planes import Planes
from deminer._kernel.pure.boards.zini import ZiniPlayer
from deminer._kernel.pure.clicking.graph import Graph, build
from deminer._kernel.pure.clicking.order import choose_order
from deminer._kernel.pure.clicking.prune import prune
from deminer._kernel.pure.clicking.tabulation import Tabulation
from deminer._kernel.types import Mask


def find_graph(roles: NDArray[np.uint8]) -> ChordGraph:
    """The graph of a C-contiguous grid of roles, less the chords that a best set does without."""
    base, cells, graph = build(roles)
    kept = [chord for chord, stays in enumerate(prune(graph)) if stays]
    renamed = {chord: k for k, chord in enumerate(kept)}
    return ChordGraph(
        base,
        np.array([cells[chord] for chord in kept], np.int32),
        _as_table([graph.groups[chord] for chord in kept], 9),
        _as_table([[renamed[other] for other in graph.near[chord]] for chord in kept], 8),
        np.array(graph.kinds, np.uint8),
    )


def choose(graph: ChordGraph, prices: NDArray[np.int32], allowance: int) -> Choice:
    """The cheapest set of chords at these prices, if it is found within the work allowed."""
    lists = Graph(_as_lists(graph.groups), _as_lists(graph.near), graph.kinds.tolist())
    order, tabulation = choose_order(lists), Tabulation(lists, allowance)
    found = None if order is None else tabulation.run(order, prices.tolist())
    if found is None:
        return Choice(None, 0, tabulation.work)
    chosen = np.zeros(len(prices), np.bool_)
    chosen[found[1]] = True
    return Choice(chosen, found[0], tabulation.work)


def greedy_chords(mask: Mask) -> Mask:
    """The cells that ZiNi chords."""
    planes = Planes(mask.T)
    player = ZiniPlayer(planes)
    player.play()
    chorded = np.zeros(mask.shape, np.bool_)
    for bit in player.chorded:
        chorded.T[divmod(bit, planes.stride)] = True
    return chorded


def _as_table(rows: list[list[int]], width: int) -> NDArray[np.int32]:
    padded = [row + [NONE] * (width - len(row)) for row in rows]
    return np.array(padded, np.int32).reshape(-1, width)


def _as_lists(table: NDArray[np.int32]) -> list[list[int]]:
    return [[item for item in row if item != NONE] for row in table.tolist()]
