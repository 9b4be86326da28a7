"""Drops the chords that some best set does without, which is about half of them.

A chord stays only if there is a witness: a choice of the chords around it under which it is
strictly better than leaving it out, and than each chord around it in its place.
"""

from dataclasses import dataclass

from deminer._kernel.chord_graph import HUB, LONE, MINE
from deminer._kernel.interrupt import poll
from deminer._kernel.pure.clicking.graph import Graph


def prune(graph: Graph) -> list[bool]:
    """Which chords stay. The others are taken out of the graph's lists."""
    stays = [True] * len(graph.groups)
    in_doubt = list(stays)
    while any(in_doubt):
        for chord in range(len(stays)):
            if in_doubt[chord]:
                poll()
                in_doubt[chord] = False
                if not Trial(graph, chord).has_witness():
                    stays[chord] = False
                    for other in graph.around(chord):
                        in_doubt[other] = True
                    for other in graph.near[chord]:
                        graph.near[other].remove(chord)
                    for group in graph.groups[chord]:
                        graph.members[group].remove(chord)
    return stays


@dataclass(frozen=True, slots=True)
class Rival:
    """What might be played in a chord's place."""

    groups: set[int]
    links: set[int]  # the chord's neighbours that it is, or is linked to
    extra: int  # the clicks that it may cost over the chord, before the witness is known


class Trial:
    def __init__(self, graph: Graph, chord: int) -> None:
        self.near = set(graph.near[chord])
        self.mines, self.lone, hubs = (graph.groups_of(chord, kind) for kind in (MINE, LONE, HUB))
        self.others = {
            other: Rival(
                groups := set(graph.groups[other]),
                {near for near in self.near if near == other or graph.are_linked(other, near)},
                len(hubs - groups) + len(graph.groups_of(other, MINE) - self.mines),
            )
            for other in graph.around(chord)
        }
        self.rivals = [Rival(set(), set(), len(hubs) - 2), *self.others.values()]

    def has_witness(self) -> bool:
        return self.pick_neighbours(self.lone, self.mines, set(), self.near)

    def pick_neighbours(
        self, lone: set[int], mines: set[int], joined: set[int], undecided: set[int]
    ) -> bool:
        """Try each set of unlinked neighbours, as the components that the chord joins."""
        if not self.beats_all(lone, joined | undecided, set()):
            return False
        if not undecided:
            return self.pick_flags(lone, mines, joined, set())
        first = min(undecided)
        other = self.others[first]
        return self.pick_neighbours(
            lone - other.groups, mines - other.groups, joined | {first}, undecided - other.links
        ) or self.pick_neighbours(lone, mines, joined, undecided - {first})

    def pick_flags(
        self, lone: set[int], mines: set[int], joined: set[int], unflagged: set[int]
    ) -> bool:
        """Each mine is flagged for another chord, which opens cells too, or for this one alone."""
        if not self.beats_all(lone, joined, unflagged):
            return False
        if not mines:
            return True
        mine = min(mines)
        return any(
            self.pick_flags(lone - other.groups, mines - other.groups, joined, unflagged)
            for other in self.others.values()
            if mine in other.groups and unflagged.isdisjoint(other.groups)
        ) or self.pick_flags(lone, mines - {mine}, joined, unflagged | {mine})

    def beats_all(self, lone: set[int], joined: set[int], unflagged: set[int]) -> bool:
        return all(
            rival.extra + len(lone - rival.groups) + len(joined - rival.links)
            > len(unflagged - rival.groups)
            for rival in self.rivals
        )
