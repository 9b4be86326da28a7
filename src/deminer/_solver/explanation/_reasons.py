"""Finds the easiest reason why a cell is certain."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Final

import numpy as np

from deminer._boards.grid import count_neighbours
from deminer._kernel.sides import extend
from deminer._kernel.types import EXPLODED, Cell, Logic
from deminer._solver.explanation._clues import Clues
from deminer._solver.explanation._deduction import Deduction
from deminer._solver.explanation._subsets import Oracle

# How many of the nearest clues are searched, and with what logic, in order.
_SEARCHES: Final[tuple[tuple[int, Logic], ...]] = (
    (24, "single"),
    (400, "single"),
    (400, "pairs"),
    (4000, "single"),
)
_FARTHEST: Final = _SEARCHES[-1][0]
_FARTHEST_PAIRS: Final = 400
_LONGEST_PRUNED: Final = 24
_SETS_COMPARED: Final = 4


@dataclass(frozen=True, slots=True)
class Reason:
    """`clues` prove `cell`. `deduction` holds their plain steps, unless they are too many."""

    cell: Cell
    clues: list[Cell]
    logic: Logic
    deduction: Deduction | None
    uses_count: bool = False


def find_reason(clues: Clues, targets: Sequence[Cell]) -> Reason:
    """A reason for whichever of `targets` has the easiest. Every one of them must be certain."""
    oracle = Oracle(clues)
    return (
        _by_steps(clues, targets)
        or _by_set(clues, targets, oracle)
        or _by_every_clue(clues, targets[0], oracle)
    )


def _by_steps(clues: Clues, targets: Sequence[Cell]) -> Reason | None:
    linked, wanted = clues.linked_to(targets), set(targets)
    region: list[Cell] = []
    searched: dict[Logic, int] = {}
    for reach, logic in _SEARCHES:
        region += islice(linked, reach + 8 * len(targets) - len(region))
        if searched.get(logic) == len(region):
            continue
        searched[logic] = len(region)
        deduction = Deduction(clues, region, pairs=logic == "pairs")
        if (cell := deduction.run(wanted)) is not None:
            return _prune(clues, Reason(cell, deduction.support(cell), logic, deduction))
    return None


def _prune(clues: Clues, reason: Reason) -> Reason:
    """Each premise got its own shortest proof, but two premises may do with one between them."""
    if not 2 < len(reason.clues) <= _LONGEST_PRUNED:
        return reason
    cell, logic = reason.cell, reason.logic
    for spare in reason.clues[::-1]:
        if spare in reason.clues:
            rest = [clue for clue in reason.clues if clue != spare]
            deduction = Deduction(clues, rest, pairs=logic == "pairs")
            if deduction.run([cell]) is not None:
                reason = Reason(cell, deduction.support(cell), logic, deduction)
    return reason


def _by_set(clues: Clues, targets: Sequence[Cell], oracle: Oracle) -> Reason | None:
    found: list[tuple[Cell, list[Cell]]] = []
    for cell in targets:
        if oracle.is_spent or len(found) == _SETS_COMPARED:
            break
        if chosen := _proving_set(clues, cell, oracle):
            found.append((cell, chosen))
    if not found:
        return None
    cell, chosen = min(found, key=lambda proof: len(proof[1]))
    return _full_reason(clues, cell, chosen, uses_count=False)


def _proving_set(clues: Clues, cell: Cell, oracle: Oracle) -> list[Cell]:
    """Empty if the clues alone cannot be shown to prove the cell."""
    linked = clues.linked_to([cell])
    region: list[Cell] = []
    while not oracle.is_spent and (ring := list(islice(linked, max(8, len(region) // 2)))):
        region += ring
        if oracle.proves(region, cell, count=False):
            return oracle.shrink(region, lambda fewer: oracle.proves(fewer, cell, count=False))
    return []


def _by_every_clue(clues: Clues, cell: Cell, oracle: Oracle) -> Reason:
    """The last resort: all the clues, with the count if need be, prove any certain cell."""
    is_open = clues.cells >= 0
    extended, (top, left) = extend(clues.cells, clues.cut)
    in_question = count_neighbours((extended < 0) & (extended != EXPLODED))[top:, left:]
    useful = np.argwhere(is_open & (in_question[: len(is_open), : is_open.shape[1]] > 0))
    # Clues that promise few mines are the likeliest to be spared, and go last.
    useful = useful[np.argsort(-clues.cells[tuple(useful.T)], kind="stable")]
    every = list(zip(*useful.T.tolist(), strict=True))
    count = clues.mines is not None and not (
        clues.touching(cell) and oracle.proves(every, cell, count=False)
    )
    chosen = oracle.shrink(every, lambda fewer: oracle.proves(fewer, cell, count=count))
    return _full_reason(clues, cell, chosen, uses_count=count)


def _full_reason(clues: Clues, cell: Cell, chosen: list[Cell], *, uses_count: bool) -> Reason:
    deduction = None
    if len(chosen) <= _FARTHEST:
        deduction = Deduction(clues, chosen, pairs=len(chosen) <= _FARTHEST_PAIRS)
        deduction.run()
    return Reason(cell, chosen, "full", deduction, uses_count)
