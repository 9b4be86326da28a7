"""Whether logic alone clears a board.

Every answer here is a matter of logic: none depends on the order of the solver's steps, and a
budget that runs out raises BudgetExceeded.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from deminer._kernel.pure.boards.planes import Planes
from deminer._kernel.pure.boards.playout import click
from deminer._kernel.pure.boards.referee import Referee
from deminer._kernel.pure.counting.inference import infer
from deminer._kernel.pure.grid import numbers_of
from deminer._kernel.pure.logic.deduce import deduce_pairs, deduce_singles
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.types import FLAG, HIDDEN, Cell, Logic, Mask
from deminer.errors import BudgetExceeded

_TOO_HARD: Final = (
    "a position on this board is too hard to solve exactly within the work budget; "
    "the logic levels 'pairs' and 'single' need no budget"
)


class Progress(NamedTuple):
    opened: Mask
    marked: Mask  # The mines that are proved.

    @classmethod
    def at_start(cls, mask: Mask, first_click: Cell) -> "Progress":
        opened = np.zeros_like(mask)
        opened[first_click] = True
        return cls(opened, np.zeros_like(mask))

    def clears(self, mask: Mask) -> bool:
        return bool((self.opened | mask).all())


@dataclass
class Steps:
    """Those taken so far."""

    pairs: int = 0
    full: int = 0


def play_out(mask: Mask, progress: Progress, logic: Logic) -> Progress:
    """Open all that `logic` proves safe. Unless that clears the board, mark all it proves mined."""

    def deduce(known: Knowledge) -> None:
        (deduce_singles if logic == "single" else deduce_pairs)(known)
        if logic == "full" and _is_stuck(known) and infer(known).exact is None and not known.safe:
            raise BudgetExceeded(_TOO_HARD)

    return _play(mask, progress, deduce)


def play_in_steps(mask: Mask, progress: Progress, steps: Steps, most_full: int) -> Progress:
    """Likewise, but always with the easiest logic that goes on, adding to `steps`.

    A step opens all that its logic proves in the position. No full step is taken once `steps`
    holds `most_full` of them.
    """

    def deduce(known: Knowledge) -> None:
        deduce_singles(known)
        if _is_stuck(known):
            deduce_pairs(known)
            steps.pairs += bool(known.safe)
        if _is_stuck(known) and steps.full < most_full:
            if infer(known).exact is None:
                raise BudgetExceeded(_TOO_HARD)
            steps.full += bool(known.safe)

    return _play(mask, progress, deduce)


def steps_to_clear(mask: Mask, first_click: Cell, most_full: int) -> Steps | None:
    """Those that clear the board from its first click, or None if they do not."""
    steps = Steps()
    progress = play_in_steps(mask, Progress.at_start(mask, first_click), steps, most_full)
    return steps if progress.clears(mask) else None


def _play(mask: Mask, progress: Progress, deduce: Callable[[Knowledge], None]) -> Progress:
    referee, marked = Referee(mask, progress.opened), progress.marked.copy()
    cells = np.where(marked, FLAG, HIDDEN).astype(np.int8)
    cells[progress.opened] = numbers_of(mask)[progress.opened]
    known = Knowledge(cells, int(mask.sum()), trust_flags=True)
    deduce(known)
    while known.safe:
        for cell in list(known.safe):
            click(known, referee, cell)
        deduce(known)
    for cell in known.mines:
        marked[cell] = True
    return Progress(referee.opened, marked)


def _is_stuck(known: Knowledge) -> bool:
    return not known.safe and not known.is_cleared


def has_look_alike(mask: Mask, first_click: Cell) -> bool:
    """A quick test that spots about half of the expert boards that logic cannot clear.

    In these patterns one letter is mines and the other safe, and no # is a safe cell. Swap the
    letters, and every other safe cell shows the same number, so no logic can tell which is which.

        #..#     ###     #..#
        #ab#     .a.     .ab.
        #..#     .b.     .ba.
                 ###     #..#
    """
    planes = Planes(mask)
    down = planes.stride
    unknown = planes.safe & ~(1 << first_click[0] * down + first_click[1])

    def at(plane: int, offset: int) -> int:
        return plane >> offset if offset >= 0 else plane << -offset

    for a, b, walls in (
        ([0], [1], [col + row * down for col in (-1, 2) for row in (-1, 0, 1)]),
        ([0], [down], [col + row * down for col in (-1, 0, 1) for row in (-1, 2)]),
        ([0, down + 1], [1, down], [col + row * down for col in (-1, 2) for row in (-1, 2)]),
    ):
        for mined, safe in ((a, b), (b, a)):
            found = planes.inside
            for offset in mined:
                found &= at(planes.mines, offset)
            for offset in safe:
                found &= at(unknown, offset)
            for offset in walls:
                found &= ~at(planes.safe, offset)
            if found:
                return True
    return False
