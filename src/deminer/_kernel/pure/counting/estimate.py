"""Estimates for a position that cannot be counted within the budget.

Each mine is given the same odds, which are tuned until the expected total is right. Fractional
belief propagation gives rough chances, which exact windows correct, and which are then fitted to
the clues and the total again.
"""

from collections.abc import Collection, Iterable
from itertools import combinations
from math import fsum, log10, prod, sqrt

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.counting.component import Component
from deminer._kernel.pure.counting.windows import Messages, correct_in_windows
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.types import Cell

_ROUNDS = 20
_FINAL_ROUNDS = 8  # with the clues left alone, to meet the total
_MARGIN = 0.001  # The chance of a cell beside a clue comes no nearer than this to 0 or 1.


def estimate(known: Knowledge) -> tuple[dict[Cell, float], float]:
    """Each undecided cell's chance of a mine, and Bethe's estimate of log10 of the layouts."""
    clues = sorted(known.clues)
    messages = {
        cell: dict.fromkeys(known.clues_beside(cell), 1.0) for cell in sorted(known.undecided)
    }
    odds = (known.mines_left + 0.5) / (len(known.undecided) - known.mines_left + 0.5)
    for _ in range(_ROUNDS):
        for clue in clues:
            _update_messages(known, messages, clue, odds)
        odds *= _step_towards(known.mines_left, _chances(messages, odds).values())

    chances = correct_in_windows(known, clues, messages, odds, _chances(messages, odds))
    for turn in range(_ROUNDS + _FINAL_ROUNDS):
        _meet_clues(known, clues if turn < _ROUNDS else [], chances)
        step = _step_towards(known.mines_left, chances.values())
        for cell, chance in chances.items():
            chances[cell] = _scaled(chance, step, _MARGIN if messages[cell] else 1e-12)
    return chances, _bethe_digits(known, messages, clues, odds)


def estimate_alone(
    known: Knowledge, component: Component, odds: float
) -> tuple[dict[Cell, float], float]:
    """Likewise for one component, with no total: each mine has these odds."""
    clues, odds = sorted(component.needs), min(max(odds, 1e-6), 1e6)

    def propagate(odds: float) -> Messages:
        messages = {
            cell: dict.fromkeys(box.clues, 1.0) for box in component.boxes for cell in box.cells
        }
        for clue in clues * _ROUNDS:
            _update_messages(known, messages, clue, odds)
        return messages

    messages = propagate(odds)
    chances = correct_in_windows(known, clues, messages, odds, _chances(messages, odds))
    _meet_clues(known, clues * _ROUNDS, chances)
    # At even odds, every layout counts once.
    return chances, _bethe_digits(known, propagate(1), clues, 1)


def _meet_clues(known: Knowledge, clues: list[Cell], chances: dict[Cell, float]) -> None:
    """Proportional fitting: scale each clue's cells towards its need."""
    for clue in clues:
        cells = sorted(known.clues[clue].cells)
        step = _step_towards(known.clues[clue].need, [chances[cell] for cell in cells])
        for cell in cells:
            chances[cell] = _scaled(chances[cell], step, _MARGIN)


def _step_towards(mines: int, chances: Collection[float]) -> float:
    """Newton's factor on the odds, for the chances to add up to so many mines."""
    poll()
    variance = fsum(chance * (1 - chance) for chance in chances)
    return min(max(1 + (mines - fsum(chances)) / max(variance, 1e-9), 0.7), 1.4)


def _scaled(chance: float, factor: float, margin: float) -> float:
    return _bounded(chance * factor / (chance * factor + 1 - chance), margin)


def _bethe_digits(known: Knowledge, messages: Messages, clues: list[Cell], odds: float) -> float:
    chances = _chances(messages, odds)
    digits = sum((1 - len(messages[cell])) * _entropy(chances[cell]) for cell in chances)
    for clue in clues:
        incoming = _incoming(known, messages, clue, odds)
        digits += log10(_ways(incoming.values(), known.clues[clue].need)[-1])
        digits -= sum(chances[cell] * log10(incoming[cell]) for cell in incoming)
    return max(digits + _loop_digits(known, messages, clues, chances), 0)


def _loop_digits(
    known: Knowledge, messages: Messages, clues: list[Cell], chances: dict[Cell, float]
) -> float:
    """What Bethe's estimate misses where two clues share two cells."""
    variances = {cell: max(chance * (1 - chance), 1e-6) for cell, chance in chances.items()}
    totals = {clue: fsum(variances[cell] for cell in known.clues[clue].cells) for clue in clues}
    digits = 0.0
    for clue in clues:
        poll()
        for first, second in combinations(sorted(known.clues[clue].cells), 2):
            a, b = variances[first], variances[second]
            for other in messages[first]:
                if other > clue and other in messages[second]:
                    rest = prod((totals[each] - a) * (totals[each] - b) for each in (clue, other))
                    digits += log10(1 + a * b / sqrt(rest))
    return digits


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
        # Only half counts, or clues that share several cells would talk each other into certainty.
        messages[cell][clue] = sqrt(min(max(with_mine / max(without, 1e-300), 1e-12), 1e12))


def _incoming(known: Knowledge, messages: Messages, clue: Cell, odds: float) -> dict[Cell, float]:
    """The odds of a mine on each of the clue's cells, less the whole of this clue's message."""
    incoming = {}
    for cell in sorted(known.clues[clue].cells):
        whole = messages[cell][clue] * messages[cell][clue]
        incoming[cell] = min(max(odds * prod(messages[cell].values()) / whole, 1e-20), 1e20)
    return incoming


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
