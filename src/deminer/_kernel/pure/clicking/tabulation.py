"""The cheapest set of chords, by dynamic programming over a frontier.

Each chord in turn is left out or chosen. A state is dropped if another is cheaper by at least all
that its own flags, open cells and ports could yet save.
"""

from typing import NamedTuple, TypeAlias

from deminer._kernel.chord_graph import (
    CLICK,
    FEW_STATES,
    MOST_SLOTS,
    MOST_STATES,
    MOST_TRAIL,
    WORK_PER_CHORD,
    WORK_PER_STATE,
)
from deminer._kernel.interrupt import poll
from deminer._kernel.pure.clicking.frontier import Decision, Frontier, union
from deminer._kernel.pure.clicking.graph import Graph

Trail: TypeAlias = "tuple[int, Trail] | None"  # the last chord chosen, and those before it


class Partial(NamedTuple):
    """A state: a choice among the chords that have been decided."""

    cost: int
    has: int  # its slots
    components: list[int]  # the ports of each
    trail: Trail


class Tabulation:
    def __init__(self, graph: Graph, allowance: int) -> None:
        self.frontier = Frontier(graph)
        self.allowance = allowance
        self.work = self.trail_length = 0

    def run(self, order: list[int], prices: list[int]) -> tuple[int, list[int]] | None:
        """The least cost and its chords, or None past a limit."""
        states = [Partial(0, 0, [], None)]
        for chord in order:
            self.work += WORK_PER_CHORD
            decision = self.frontier.decide(chord)
            # States are compared only if they agree far from the chord, where nothing changed.
            far = ~decision.local if len(states) > FEW_STATES else 0
            alike: dict[int, dict[int, Partial]] = {}
            for place, state in enumerate(states):
                poll()
                for chosen in (False, True):
                    child = self.follow(state, decision, chord, prices[chord] if chosen else None)
                    rivals = alike.setdefault(child.has & far, {})
                    if self.survives(child, rivals):
                        rivals[2 * place + chosen] = child
                        self.trail_length += chosen
                if self.work > self.allowance or self.trail_length > MOST_TRAIL:
                    return None
            kept = sorted(entry for rivals in alike.values() for entry in rivals.items())
            states = [state for _, state in kept]
            if len(states) > MOST_STATES:
                return None
        best = min(states, key=lambda state: state.cost)
        chords, trail = [], best.trail
        while trail:
            chord, trail = trail
            chords.append(chord)
        return best.cost, chords

    def follow(self, state: Partial, decision: Decision, chord: int, price: int | None) -> Partial:
        """The state after the chord is chosen at a price, or is left out."""
        self.work += WORK_PER_STATE
        cost, has, components, trail = state
        components = components + decision.new_hubs
        if price is not None:
            joined = [ports for ports in components if ports & decision.joins]
            components = [ports for ports in components if not ports & decision.joins]
            components.append(union(joined) | decision.reaches)
            cost += price + CLICK * ((decision.mines & ~has).bit_count() - len(joined))
            has |= decision.mines | decision.lone
            trail = chord, trail
        cost -= CLICK * (has & decision.lone & decision.freed).bit_count()
        rims = self.frontier.rims.items()
        components = [
            left | union(rim for hub, rim in rims if hub & left)
            for ports in components
            if (left := ports & ~decision.freed)
        ]
        has &= self.frontier.used & ~self.frontier.ports
        return Partial(cost, has | union(components), components, trail)

    def survives(self, child: Partial, rivals: dict[int, Partial]) -> bool:
        """Whether no rival dominates the child. Those that it dominates on the way are dropped."""
        for place, rival in reversed(list(rivals.items())):
            self.work += 1
            if rival.cost <= child.cost and self.dominates(rival, child):
                return False
            if child.cost <= rival.cost and self.dominates(child, rival):
                del rivals[place]
        return True

    def dominates(self, cheap: Partial, dear: Partial) -> bool:
        lead = (dear.cost - cheap.cost) // CLICK
        lacks = dear.has & ~cheap.has
        if self.worth(lacks, lacks, lead)[0] > lead:  # Most pairs fail this first guess.
            return False
        lacks &= ~self.frontier.ports
        matched: set[int] = set()
        for ports in dear.components:
            # Its stand-in is the component with most of its ports. Using one twice costs a click.
            best, best_score = None, 0
            for k, others in enumerate(cheap.components[:MOST_SLOTS]):
                score = 2 * (ports & others).bit_count() - 3 * (k in matched)
                if score > best_score:
                    best, best_score = k, score
            if best is not None:
                lead -= best in matched
                matched.add(best)
                ports &= ~cheap.components[best]
            clicks, lacks = self.worth(lacks | ports, ports, lead)
            lead -= clicks
            if lead < 0:
                return False
        return self.worth(lacks, lacks, lead)[0] <= lead

    def worth(self, slots: int, wanted: int, enough: int) -> tuple[int, int]:
        """Take sets of mutually exclusive slots, each worth a click, until none wanted is left.

        Returns how many it took, stopping once that is more than enough, and the slots left.
        """
        clicks = 0
        while (options := slots & wanted) and clicks <= enough:
            clicks += 1
            allowed = slots
            while options:
                slot = options & -options
                slots ^= slot
                options = allowed = allowed & self.frontier.exclusive[slot]
        return clicks, slots
