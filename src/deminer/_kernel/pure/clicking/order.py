"""The order in which the tabulation decides the chords.

The frontier has a slot for each group with both decided and undecided chords, and for each
undecided chord beside a decided one. The order is greedy for a narrow frontier, but it leaves no
chord far behind, as that would keep its hubs on the frontier.
"""

from deminer._kernel.chord_graph import CHORDS_PER_SLOT, MOST_SLOTS
from deminer._kernel.interrupt import poll
from deminer._kernel.pure.clicking.graph import Graph


def choose_order(graph: Graph) -> list[int] | None:
    """None if the frontier would be too wide."""
    orders = (_greedy_order(graph, chords_per_slot) for chords_per_slot in CHORDS_PER_SLOT)
    return next((order for order in orders if order is not None), None)


def _greedy_order(graph: Graph, chords_per_slot: int) -> list[int] | None:
    left = {group: len(members) for group, members in graph.members.items()}
    decided: dict[int, None] = {}
    reached: set[int] = set()
    touched: set[int] = set()

    def new_slots(chord: int) -> int:
        groups = sum(left[group] == len(graph.members[group]) for group in graph.groups[chord])
        return groups + sum(other not in reached for other in graph.near[chord])

    def freed_slots(chord: int) -> int:
        return sum(left[group] == 1 for group in graph.groups[chord]) + (chord in reached)

    def rank(chord: int) -> tuple[int, int]:
        return chords_per_slot * (new_slots(chord) - freed_slots(chord)) + chord, chord

    slots = 0
    for first in range(len(graph.groups)):
        while first not in decided:
            touched.add(first)
            poll()
            chord = min(touched, key=rank)
            slots += new_slots(chord)
            if slots > MOST_SLOTS:
                return None
            slots -= freed_slots(chord)
            decided[chord] = None
            reached.update(graph.near[chord], [chord])
            touched.remove(chord)
            touched.update(other for other in graph.around(chord) if other not in decided)
            for group in graph.groups[chord]:
                left[group] -= 1
    return list(decided)
