"""What the tabulation remembers of the decided chords: one bit, or slot, for each thing.

A mine's slot says that it is flagged, and a lone cell's that it is open. The other slots are
*ports*, by which a component can still grow: a hub, or an undecided chord beside the component.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from deminer._kernel.chord_graph import HUB, LONE, MINE
from deminer._kernel.pure.clicking.graph import Graph


@dataclass(frozen=True, slots=True)
class Decision:
    """One chord, as sets of slots."""

    mines: int
    lone: int
    joins: int  # its own port, and its hubs
    reaches: int  # the ports of its undecided neighbours
    new_hubs: list[int]
    freed: int  # the slots that end with it
    local: int  # the slots that it and the chords around it touch


class Frontier:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.undecided = {group: set(members) for group, members in graph.members.items()}
        self.decided: set[int] = set()
        self.group_slots: dict[int, int] = {}
        self.chord_slots: dict[int, int] = {}
        self.used = self.ports = 0
        # Two slots are exclusive if having both can save no more than one click.
        self.exclusive: dict[int, int] = {}
        self.rims: dict[int, int] = {}  # for each hub's slot, the ports of the chords on it

    def decide(self, chord: int) -> Decision:
        graph = self.graph
        new_hubs = []
        for group in graph.groups[chord]:
            self.undecided[group].remove(chord)
            if group not in self.group_slots:
                self.group_slots[group] = self.take_slot()
                if graph.kinds[group] == HUB:
                    new_hubs.append(self.group_slots[group])
        for other in graph.near[chord]:
            if other not in self.decided and other not in self.chord_slots:
                self.chord_slots[other] = self.take_slot()
        self.decided.add(chord)

        mines, lone, hubs = (self.slots_of(chord, kind) for kind in (MINE, LONE, HUB))
        around = [other for other in graph.around(chord) if other not in self.decided]
        local = union(self.touched_by(other) for other in [chord, *around])
        reaches = self.ports_beside(chord)
        freed = own = self.chord_slots.pop(chord, 0)
        for group in graph.groups[chord]:
            if not self.undecided[group]:
                freed |= self.group_slots.pop(group)
        self.used &= ~freed
        self.find_exclusions()
        return Decision(mines, lone, own | hubs, reaches, sorted(new_hubs), freed, local)

    def take_slot(self) -> int:
        slot = ~self.used & (self.used + 1)
        self.used |= slot
        return slot

    def slots_of(self, chord: int, kind: int) -> int:
        return union(self.group_slots.get(group, 0) for group in self.graph.groups_of(chord, kind))

    def touched_by(self, chord: int) -> int:
        groups = union(self.group_slots.get(group, 0) for group in self.graph.groups[chord])
        return groups | self.chord_slots.get(chord, 0)

    def ports_beside(self, chord: int) -> int:
        return union(self.chord_slots.get(other, 0) for other in self.graph.near[chord])

    def find_exclusions(self) -> None:
        graph = self.graph
        self.rims = {
            slot: union(
                port for chord, port in self.chord_slots.items() if hub in graph.groups[chord]
            )
            for hub, slot in self.group_slots.items()
            if graph.kinds[hub] == HUB
        }
        self.ports = union([*self.rims, *self.chord_slots.values()])
        self.exclusive = dict.fromkeys([*self.group_slots.values(), *self.chord_slots.values()], 0)
        for chord, port in self.chord_slots.items():
            # A port pays only if its chord is chosen. That opens its lone cells anyway, and puts
            # it in one component with its hubs and with any chord that it is linked to.
            rims = union(hub | rim for hub, rim in self.rims.items() if rim & port)
            self.exclude(port, self.slots_of(chord, LONE) | self.ports_beside(chord) | rims)
        for group, slot in self.group_slots.items():
            if graph.kinds[group] == MINE:
                # A flag pays only if one of its chords is chosen.
                opened = -1
                for chord in self.undecided[group]:
                    opened &= self.slots_of(chord, LONE)
                self.exclude(slot, opened)

    def exclude(self, slot: int, others: int) -> None:
        for other in self.exclusive:
            if other & others & ~slot:
                self.exclusive[slot] |= other
                self.exclusive[other] |= slot


def union(sets: Iterable[int]) -> int:
    bits = 0
    for one in sets:
        bits |= one
    return bits
