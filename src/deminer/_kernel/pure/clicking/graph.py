"""Finds the chords, mines, lone cells and hubs of a grid of roles."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.chord_graph import (
    COVERED,
    FIXED,
    FREE,
    HUB,
    LONE,
    MINE,
    NONE,
    OPEN,
    ROOT,
    UNFLAGGED,
    ZERO,
)
from deminer._kernel.interrupt import poll

SPREADS = ZERO | FIXED  # Once it is open, so are its neighbours.


@dataclass
class Graph:
    """A `ChordGraph` as lists."""

    groups: list[list[int]]
    near: list[list[int]]
    kinds: list[int]

    def __post_init__(self) -> None:
        self.members: dict[int, list[int]] = {}
        for chord, groups in enumerate(self.groups):
            for group in groups:
                self.members.setdefault(group, []).append(chord)

    def groups_of(self, chord: int, kind: int) -> set[int]:
        return {group for group in self.groups[chord] if self.kinds[group] == kind}

    def are_linked(self, one: int, other: int) -> bool:
        """Whether two chords are in one component whenever both are chosen."""
        return other in self.near[one] or not self.groups_of(one, HUB).isdisjoint(
            self.groups[other]
        )

    def around(self, chord: int) -> list[int]:
        """The chords that are near this one, and then those that share a mine or a lone cell."""
        found = list(self.near[chord])
        for group in self.groups[chord]:
            if self.kinds[group] != HUB:
                found += self.members[group]
        return [other for other in dict.fromkeys(found) if other != chord]


def build(grid: NDArray[np.uint8]) -> tuple[int, list[int], Graph]:
    """The base, the cell of each chord, and the graph."""
    roles: list[int] = grid.ravel().tolist()
    steps = [down * grid.shape[1] + right for down in (-1, 0, 1) for right in (-1, 0, 1)]
    group_of = _label_hubs(roles, steps)
    kinds = [0] * len(roles)
    for hub in {ROOT, *group_of.values()}:
        kinds[hub] = HUB
    base = kinds.count(HUB) - 1
    cells = []
    for cell, role in enumerate(roles):
        if not role or role & SPREADS:
            base += bool(role & FIXED)
            continue
        poll()
        around = [roles[cell + step] for step in steps if step]
        if role & UNFLAGGED and any(other & FIXED for other in around):
            base += 1
        elif role & UNFLAGGED:
            group_of[cell], kinds[cell] = cell, MINE
        elif role & COVERED and not any(other & SPREADS for other in around):
            group_of[cell], kinds[cell] = cell, LONE
            base += 1
        if role & FREE and any(other & COVERED for other in around):
            cells.append(cell)

    groups = []
    for cell in cells:
        touched = [
            ROOT if step == 0 and roles[cell] & OPEN else group_of.get(cell + step, NONE)
            for step in steps
        ]
        groups.append([group for group in dict.fromkeys(touched) if group != NONE])
    graph = Graph(groups, [[] for _ in cells], kinds)
    chord_at = {cell: chord for chord, cell in enumerate(cells)}
    for chord, cell in enumerate(cells):
        poll()
        beside = [chord_at[cell + step] for step in steps if step and cell + step in chord_at]
        graph.near[chord] = [other for other in beside if not graph.are_linked(chord, other)]
    return base, cells, graph


def _label_hubs(roles: list[int], steps: list[int]) -> dict[int, int]:
    hub_of: dict[int, int] = {}
    seeds = [(cell, ROOT) for cell, role in enumerate(roles) if role & FIXED and role & OPEN]
    seeds += [(cell, cell) for cell, role in enumerate(roles) if role & SPREADS]
    for seed, hub in seeds:
        waiting = [seed]
        while waiting:
            cell = waiting.pop()
            if roles[cell] & SPREADS and cell not in hub_of:
                poll()
                hub_of[cell] = hub
                waiting += [cell + step for step in steps]
    return hub_of
