"""Estimates by belief propagation, for a position that cannot be counted within the budget.

Each mine is given the same odds, which are tuned until the expected total is right.
"""

from math import log10, prod

from deminer._interrupt import poll
from deminer._pure.knowledge import Knowledge
from deminer._types import Cell

_ROUNDS = 20
_FINAL_ROUNDS = 12  # with the beliefs frozen, to meet the total
_ENTROPY_OF_A_CLUE = 0.45  # in decimal digits


def estimate(known: Knowledge) -> tuple[dict[Cell, float], float]:
    """Each undecided cell's chance of a mine, and a rough log10 of the layouts."""
    # The factor by which each clue multiplies the odds of a mine on each of its cells.
    messages = {cell: dict.fromkeys(known.clues_beside(cell), 1.0) for cell in known.undecided}
    odds = (known.mines_left + 0.5) / (len(known.undecided) - known.mines_left + 0.5)
    for turn in range(_ROUNDS + _FINAL_ROUNDS):
        for clue in sorted(known.clues) if turn < _ROUNDS else ():
            _revise(known, messages, clue, odds)
        chances = _chances(messages, odds).values()
        variance = sum(chance * (1 - chance) for chance in chances)
        odds *= min(max(1 + (known.mines_left - sum(chances)) / max(variance, 1e-9), 0.7), 1.4)
    final = _chances(messages, odds)
    digits = -sum(p * log10(p) + (1 - p) * log10(1 - p) for p in final.values())
    return final, max(digits - _ENTROPY_OF_A_CLUE * len(known.clues), 0)


def _chances(messages: dict[Cell, dict[Cell, float]], odds: float) -> dict[Cell, float]:
    poll()
    return {
        cell: _bounded(1 - 1 / (1 + odds * prod(factors.values())), 1e-12)
        for cell, factors in messages.items()
    }


def _revise(
    known: Knowledge, messages: dict[Cell, dict[Cell, float]], clue: Cell, odds: float
) -> None:
    poll()
    need = known.clues[clue].need
    incoming = {
        cell: min(max(odds * prod(messages[cell].values()) / messages[cell][clue], 1e-20), 1e20)
        for cell in sorted(known.clues[clue].cells)
    }
    for cell in incoming:
        ways = [1.0] + [0.0] * need  # for the other cells to hold each number of mines
        for other, other_odds in incoming.items():
            for mines in range(need if other != cell else 0, 0, -1):
                ways[mines] += other_odds * ways[mines - 1]
        # Half a step, taken on the chances, keeps the beliefs from swinging.
        old = messages[cell][clue] / (1 + messages[cell][clue])
        new = _bounded((old + ways[need - 1] / (ways[need - 1] + ways[need])) / 2, 1e-6)
        messages[cell][clue] = new / (1 - new)


def _bounded(chance: float, margin: float) -> float:
    return min(max(chance, margin), 1 - margin)
