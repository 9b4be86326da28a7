"""Estimates by belief propagation, for a position that cannot be counted within the budget.

Each mine is given the same odds, which are tuned until the expected total is right.
"""

from collections.abc import Iterable
from math import log10, prod
from typing import TypeAlias

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.counting.component import Component
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.types import Cell

# By cell and then by clue: the factor by which the clue multiplies the cell's odds of a mine.
Messages: TypeAlias = dict[Cell, dict[Cell, float]]

_ROUNDS = 20
_FINAL_ROUNDS = 12  # with the beliefs frozen, to meet the total


def estimate(known: Knowledge) -> tuple[dict[Cell, float], float]:
    """Each undecided cell's chance of a mine, and Bethe's estimate of log10 of the layouts."""
    messages = {
        cell: dict.fromkeys(known.clues_beside(cell), 1.0) for cell in sorted(known.undecided)
    }
    odds = (known.mines_left + 0.5) / (len(known.undecided) - known.mines_left + 0.5)
    for turn in range(_ROUNDS + _FINAL_ROUNDS):
        for clue in sorted(known.clues) if turn < _ROUNDS else ():
            _update_messages(known, messages, clue, odds)
        chances = _chances(messages, odds)
        variance = sum(chance * (1 - chance) for chance in chances.values())
        shortfall = known.mines_left - sum(chances.values())
        odds *= min(max(1 + shortfall / max(variance, 1e-9), 0.7), 1.4)

    return _chances(messages, odds), _bethe_digits(known, messages, sorted(known.clues), odds)


def estimate_alone(
    known: Knowledge, component: Component, odds: float
) -> tuple[dict[Cell, float], float]:
    """Likewise for one component, with no total: each mine has these odds."""
    clues = sorted(component.needs)

    def propagate(odds: float) -> Messages:
        messages = {
            cell: dict.fromkeys(box.clues, 1.0) for box in component.boxes for cell in box.cells
        }
        for clue in clues * _ROUNDS:
            _update_messages(known, messages, clue, odds)
        return messages

    # At even odds, every layout counts once.
    return _chances(propagate(odds), odds), _bethe_digits(known, propagate(1), clues, 1)


def _bethe_digits(known: Knowledge, messages: Messages, clues: list[Cell], odds: float) -> float:
    chances = _chances(messages, odds)
    digits = sum((1 - len(messages[cell])) * _entropy(chances[cell]) for cell in chances)
    for clue in clues:
        incoming = _incoming(known, messages, clue, odds)
        digits += log10(_ways(incoming.values(), known.clues[clue].need)[-1])
        digits -= sum(chances[cell] * log10(incoming[cell]) for cell in incoming)
    return max(digits, 0)


def _chances(messages: Messages, odds: float) -> dict[Cell, float]:
    poll()
    return {
        cell: _bounded(1 - 1 / (1 + odds * prod(factors.values())), 1e-12)
        for cell, factors in messages.items()
    }


def _update_messages(known: Knowledge, messages: Messages, clue: Cell, odds: float) -> None:
    poll()
    incoming = _incoming(known, messages, clue, odds)
    for cell in incoming:
        others = (incoming[other] for other in incoming if other != cell)
        *_, with_mine, without = _ways(others, known.clues[clue].need)
        # Half a step, taken on the chances, keeps the beliefs from swinging.
        old = messages[cell][clue] / (1 + messages[cell][clue])
        new = _bounded((old + with_mine / (with_mine + without)) / 2, 1e-6)
        messages[cell][clue] = new / (1 - new)


def _incoming(known: Knowledge, messages: Messages, clue: Cell, odds: float) -> dict[Cell, float]:
    """The odds of a mine on each of the clue's cells, by all but this clue."""
    return {
        cell: min(max(odds * prod(messages[cell].values()) / messages[cell][clue], 1e-20), 1e20)
        for cell in sorted(known.clues[clue].cells)
    }


def _ways(cell_odds: Iterable[float], need: int) -> list[float]:
    """The weight with which the cells hold each number of mines up to `need`."""
    ways = [1.0] + [0.0] * need
    for odds in cell_odds:
        for mines in range(need, 0, -1):
            ways[mines] += odds * ways[mines - 1]
    return ways


def _entropy(chance: float) -> float:
    return -chance * log10(chance) - (1 - chance) * log10(1 - chance)


def _bounded(chance: float, margin: float) -> float:
    return min(max(chance, margin), 1 - margin)
