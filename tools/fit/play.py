"""The games of one stage of the fit."""

import dataclasses
import math
from collections.abc import Iterator
from typing import Final

import numpy as np

from deminer import Level, generate_many
from deminer._kernel.core.weights import Weights
from deminer._kernel.types import Start
from deminer._solver.effort import Effort
from deminer._solver.strategy import standard_first_click
from tools.fit.examples import Examples
from tools.fit.native import selfplay

FIRST_SEED: Final = 2**40  # of the boards: no other tool or test uses those from here up
TEACHER: Final = Effort(inner_width=2, inner_margin=1.0, inner_layouts=100, large_frontier=2**30)

# The shares of a stage's games. The rest are played on levels drawn at random.
STANDARD: Final[list[tuple[str, Start, float]]] = [
    ("expert", "safe", 0.32),
    ("expert", "opening", 0.24),
    ("intermediate", "safe", 0.06),
    ("intermediate", "opening", 0.04),
    ("beginner", "safe", 0.06),
    ("beginner", "opening", 0.04),
]
CELLS_FOR_A_LEVEL: Final = 1200  # So a random level gets fewer games the larger it is.


@dataclasses.dataclass(frozen=True)
class StageData:
    values: Examples
    policies: Examples
    expert_wins: float  # the share, with a safe start


def play_stage(weights: Weights, games: int, rng: np.random.Generator) -> StageData:
    values, policies, shares = selfplay.ExampleBuffer(), selfplay.ExampleBuffer(), []
    for level, start, count in schedule(games, rng):
        click, seed = standard_first_click(level, start), int(rng.integers(FIRST_SEED, 2**63))
        if rng.random() < 0.3 and count < 0.02 * games:  # People start anywhere.
            click = (int(rng.integers(level.height)), int(rng.integers(level.width)))
        masks = generate_many(level, count, click, start=start, seed=seed, threads=1)
        wins = selfplay.SelfPlay(*level.shape).play(
            masks.view(np.uint8), click, weights, vars(TEACHER), values, policies, seed
        )
        shares.append(wins / count)
    return StageData(Examples(**values.arrays()), Examples(**policies.arrays()), shares[0])


def schedule(games: int, rng: np.random.Generator) -> Iterator[tuple[Level, Start, int]]:
    left = games
    for name, start, share in STANDARD:
        count = math.ceil(share * games)
        left -= count
        yield Level.parse(name), start, count
    while left > 0:
        level = random_level(rng)
        count = min(max(CELLS_FOR_A_LEVEL // level.cells, 1), 6, left)
        left -= count
        has_room = level.mines + 9 < level.cells
        yield level, "opening" if has_room and rng.random() < 0.4 else "safe", count


def random_level(rng: np.random.Generator) -> Level:
    """From 4x4 to 110x110, and strips; dense enough to need guesses, but seldom hopeless."""
    if rng.random() < 0.12:
        height, width = int(rng.integers(1, 6)), round(8 * 20 ** rng.random())
    else:
        width = round(4.5 * 24.5 ** rng.random() ** 1.25)
        height = max(round(width * rng.uniform(0.4, 1.1)), 4)
    cells = width * height
    densest = (0.13 + 0.75 / cells**0.27) * min(1, 0.2 + 0.2 * height)
    density = densest * (1 - 0.88 * rng.random() ** 1.4)
    return Level(width, height, max(round(cells * density), 1))
