"""What a contest found."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.checks import as_choice
from deminer._solver.simulation import Z_95, Simulation


@dataclass(frozen=True, slots=True, eq=False)
class Standing(Simulation):
    """One bot's result. A forfeit counts as a loss.

    `forfeit_reasons` counts the forfeits by reason, and `forfeit_examples` tells of the first of
    each kind.
    """

    forfeits: int
    forfeit_reasons: dict[str, int]
    forfeit_examples: dict[str, str]


@dataclass(frozen=True, slots=True)
class Difference:
    """One win rate less another, with its 95% interval. A gap is real if that leaves out 0."""

    value: float
    interval: tuple[float, float]


@dataclass(frozen=True, slots=True, eq=False)
class Comparison:
    """Each bot's result, in the order in which the bots were given."""

    results: dict[str, Standing]
    _won: dict[str, NDArray[np.bool_]] = field(repr=False)

    @property
    def ranking(self) -> list[str]:
        """The names, by wins. Of bots that tie, the one that was given first leads."""
        return sorted(self.results, key=lambda name: -self.results[name].wins)

    @property
    def leader(self) -> str:
        return self.ranking[0]

    def difference(self, a: str, b: str) -> Difference:
        """The win rate of `a` less that of `b`, judged game by game."""
        first, second = (self._won[as_choice(name, "a bot", list(self._won))] for name in (a, b))
        if a == b:
            return Difference(0.0, (0.0, 0.0))
        only_first, only_second = np.count_nonzero(first > second), np.count_nonzero(first < second)
        return paired_difference(int(only_first), int(only_second), len(first))


def paired_difference(only_first: int, only_second: int, games: int) -> Difference:
    """From the games that just one of two bots won, by Bonett and Price's interval.

    They add one such game for each bot, which keeps the interval honest when there are few.
    """
    centre = (only_first - only_second) / (games + 2)
    split = (only_first + only_second + 2) / (games + 2)
    reach = Z_95 * math.sqrt((split - centre**2) / (games + 2))
    interval = max(centre - reach, -1.0), min(centre + reach, 1.0)
    return Difference((only_first - only_second) / games, interval)
