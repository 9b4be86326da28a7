"""Deductions from one clue or two, as a player makes them, the shortest proofs first."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Final, NamedTuple

from deminer._kernel.interrupt import poll
from deminer._kernel.types import Cell
from deminer._solver.explanation._clues import Clues

_NOWHERE: Final[frozenset[Cell]] = frozenset()


@dataclass(slots=True, eq=False)  # A frozen one takes four times as long to make.
class Inference:
    """The one rule: `needy` must fill every place of its own, and `sated` can fill no more.

    The two numbers differ by as much as the mines in their unshared places do. When that takes
    a mine in each of `needy`'s that is not known safe, and none in `sated`'s beyond those known,
    both sets are settled. Leaving out either clue gives the two rules for a single clue.
    When it would take more than that, the clues cannot be met, and the step settles nothing.
    """

    needy: Cell | None
    sated: Cell | None
    mines: frozenset[Cell]
    safe: frozenset[Cell]
    given_safe: frozenset[Cell]
    given_mines: frozenset[Cell]
    support: int  # A bit for each clue that this step and those before it use.

    @property
    def clues(self) -> list[Cell]:
        return [clue for clue in (self.needy, self.sated) if clue is not None]

    @property
    def premises(self) -> frozenset[Cell]:
        return self.given_mines | self.given_safe


class Finding(NamedTuple):
    """Some cells that one step settles in the same way."""

    step: Inference
    cells: list[Cell]
    are_mines: bool


class Deduction:
    """Takes steps within `region`, always the one that rests on the fewest clues in all.

    This is Dijkstra's search, as Knuth extended it to rules with several premises. `given` says
    of some cells whether they are mines. If it is wrong, the search may end in a `conflict`.
    """

    def __init__(
        self,
        clues: Clues,
        region: Sequence[Cell],
        *,
        pairs: bool,
        given: Mapping[Cell, bool] | None = None,
    ) -> None:
        self.steps: dict[Cell, Inference] = {}  # in the order in which the cells were settled
        self.conflict: Inference | None = None
        self.mines = {cell for cell, is_mine in (given or {}).items() if is_mine}
        self.safe = set(given or ()) - self.mines
        self._region = region
        self._pairs = pairs
        # Each clue's places, its number, and its bit in a support.
        self._read: dict[Cell | None, tuple[frozenset[Cell], int, int]] = {None: (_NOWHERE, 0, 0)}
        self._queued = set[Cell]()  # clues whose own step has been found
        self._touching: defaultdict[Cell, list[Cell]] = defaultdict(list)
        self._queue: list[tuple[int, int, int, int, Inference]] = []
        self._arrivals = count()
        for rank, clue in enumerate(region):
            places = clues.places(clue)
            self._read[clue] = places, clues.value(clue), 1 << rank
            for place in places:
                self._touching[place].append(clue)
        self.mines.update(filter(clues.is_plain_mine, self._touching))
        self._examine(region)

    def run(self, targets: Collection[Cell] = ()) -> Cell | None:
        """Go on until one of `targets` is settled, and return it, or until no step is left."""
        while self._queue:
            poll()
            step = heapq.heappop(self._queue)[-1]
            if not step.mines and not step.safe:
                self.conflict = step
                break
            if step.mines & self.safe or step.safe & self.mines:
                continue  # The conflict is in the queue.
            settled = sorted((step.mines - self.mines) | (step.safe - self.safe))
            if not settled:
                continue
            self.steps.update(dict.fromkeys(settled, step))
            self.mines |= step.mines
            self.safe |= step.safe
            for cell in settled:
                if cell in targets:
                    return cell
            self._examine({clue: None for cell in settled for clue in self._touching[cell]})
        return None

    def support(self, cell: Cell) -> list[Cell]:
        """The clues that prove a settled cell, in the order of the region."""
        bits = f"{self.steps[cell].support:b}"[::-1]
        return [clue for clue, bit in zip(self._region, bits, strict=False) if bit == "1"]

    def leading_to(self, cells: Iterable[Cell], known: Collection[Cell] = ()) -> list[Finding]:
        """The steps that settle these cells, in order, each cut down to what is needed of it.

        They do not go back past the cells that are `known`.
        """
        needed, pending = set[Cell](), list(cells)
        while pending:
            cell = pending.pop()
            if cell in self.steps and cell not in needed and cell not in known:
                needed.add(cell)
                pending += self.steps[cell].premises
        groups: defaultdict[tuple[Inference, bool], list[Cell]] = defaultdict(list)
        for cell, step in self.steps.items():
            if cell in needed:
                groups[step, cell in self.mines].append(cell)
        return [Finding(step, cells, are_mines) for (step, are_mines), cells in groups.items()]

    def _examine(self, changed: Iterable[Cell]) -> None:
        for clue in changed:
            places, value, _ = self._read[clue]
            unsettled = places - self.safe - self.mines
            need = value - len(places & self.mines)
            if not unsettled and not need:
                continue
            is_broken = need < 0 or need > len(unsettled)
            if is_broken or (need in (0, len(unsettled)) and clue not in self._queued):
                self._queued.add(clue)
                self._try(*((None, clue) if need <= 0 else (clue, None)))
            if self._pairs:
                others = {other for place in unsettled for other in self._touching[place]}
                for other in sorted(others - {clue}):
                    self._try(clue, other)
                    self._try(other, clue)

    def _try(self, needy: Cell | None, sated: Cell | None) -> None:
        needy_places, needy_value, needy_bit = self._read[needy]
        sated_places, sated_value, sated_bit = self._read[sated]
        filled, emptied = needy_places - sated_places, sated_places - needy_places
        mines, given_mines = filled - self.safe, emptied & self.mines
        excess = (needy_value - len(mines)) - (sated_value - len(given_mines))
        if excess < 0:
            return
        safe, given_safe = emptied - given_mines, filled - mines
        if excess:
            mines = safe = _NOWHERE
        elif mines <= self.mines and safe <= self.safe:
            return
        support, is_pair = needy_bit | sated_bit, needy is not None and sated is not None
        for premise in given_safe | given_mines:
            if premise in self.steps:  # A plain mine needs no proof, nor does what is given.
                support |= self.steps[premise].support
        step = Inference(needy, sated, mines, safe, given_safe, given_mines, support)
        # Of pairs that rest on as many clues, a 1-1 is the easiest to see.
        need = needy_value - len(needy_places & self.mines) if is_pair else 0
        heapq.heappush(
            self._queue, (support.bit_count(), is_pair, need, next(self._arrivals), step)
        )
