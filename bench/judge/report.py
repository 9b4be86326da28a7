"""The judge's gain in points a game, whole and in parts."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import inf

import numpy as np

from bench.duel import mean_and_reach
from bench.judge.rulings import JudgedGame, Ruling
from deminer._solver.simulation import Z_95

WANTED_REACH = 0.0005
NUMBERS = (1, 2, 3, 4, 6, inf)
POWERS_OF_TEN = (0, 6, 12, 30, 60, 90, inf)


def report(games: list[JudgedGame]) -> Iterator[str]:
    yield f"{'guesses':28}  judged  changed  gain, points a game"
    yield _row("all", games, lambda ruling: 0, 0, inf)
    for low, high in pairwise(NUMBERS):
        name = f"number {low}" + ("" if high == low + 1 else _up_to(high - 1))
        yield _row(name, games, lambda ruling: ruling.number, low, high)
    for low, high in pairwise(POWERS_OF_TEN):
        name = f"layouts 1e{low}{_up_to(high, '1e')}"
        yield _row(name, games, lambda ruling: ruling.log10_layouts, low, high)
    spread = np.std([sum(ruling.gain for ruling in game.rulings) for game in games], ddof=1)
    seconds, needed = np.mean([game.seconds for game in games]), (Z_95 * spread / WANTED_REACH) ** 2
    yield f"{len(games):,} games, at {seconds:.1f} s of CPU time each."
    yield f"By their spread, ± {100 * WANTED_REACH:g} takes about {needed:,.0f} games."


def _up_to(high: float, prefix: str = "") -> str:
    return " and up" if high == inf else f" to {prefix}{high}"


def _row(
    name: str, games: list[JudgedGame], key: Callable[[Ruling], float], low: float, high: float
) -> str:
    """Games are independent, and the guesses of one are not, so the interval is over games."""
    picked = [[each for each in game.rulings if low <= key(each) < high] for game in games]
    gains = np.array([sum(each.gain for each in rulings) for rulings in picked])
    changed = [each.choice > 0 for rulings in picked for each in rulings]
    return f"{name:28} {len(changed):7,} {sum(changed):8,} {mean_and_reach(gains)}"
