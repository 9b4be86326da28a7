"""Fits the network that ranks clicks, by policy iteration. It needs PyTorch, and gcc or clang.

    python -m tools.efficiency --steps 6000 --output src/deminer/_kernel/data/clicks.npz

Each step plays new boards with the network as it stands, and tries a detour at most turns. Where
the detour's cost differs, the difference of the two moves' scores is regressed on it.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Final

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from deminer import Level, generate_many, solve_many
from deminer._io.atomic import write_whole
from deminer._kernel.types import Start
from deminer._solver.effort import CLICK_WEIGHTS_VERSION, EFFORTS, equip
from deminer._solver.strategy import standard_first_click
from deminer.metrics import bbbv
from tools.efficiency.model import RankingNetwork, detours

FIRST_SEED: Final = 2**41
# The boards of a step. A small one teaches as much as a large one, for less.
BOARDS: Final[list[tuple[str, Start, int]]] = [
    ("beginner", "safe", 80),
    ("intermediate", "safe", 9),
    ("expert", "safe", 3),
    ("18x14/51", "safe", 4),
    ("14x14/41", "opening", 4),
    ("9x9/20", "opening", 4),
    ("16x16/20", "safe", 1),
]
ROOM: Final = 1 << 14  # for pairs
RATE: Final = 0.009


class Teacher:
    """Plays one kind of board."""

    def __init__(self, level: str, start: Start, count: int, seed: int) -> None:
        self.level, self.start, self.count, self.seed = Level.parse(level), start, count, seed
        self.explorer = detours.Explorer(*self.level.shape)
        equip(self.explorer, self.level.shape, EFFORTS["strong"])
        self.efficiencies: list[float] = []

    def add_pairs(self, weights: NDArray[np.float32], step: int, pairs: object) -> None:
        level, index = self.level, step * self.count
        click = standard_first_click(level, self.start)
        masks = generate_many(
            level, self.count, click, start=self.start, seed=self.seed, index=index, threads=1
        )
        if level.density > 0.18:  # So many are lost that it pays to find them first.
            masks = masks[solve_many(masks, click, threads=1).won]
        if not len(masks):
            return
        self.explorer.rank_with(weights)
        for number, (mask, work) in enumerate(zip(masks, bbbv(masks), strict=True), index):
            if clicks := self.explorer.explore(
                mask.view(np.uint8), level.mines, click, number, pairs
            ):
                self.efficiencies.append(work / clicks)

    def report(self) -> str:
        mean, self.efficiencies = np.mean(self.efficiencies), []
        return f"{mean:.1%}"


def fit(steps: int, seed: int) -> Iterator[NDArray[np.float32]]:
    """Gives the weights ten times on the way."""
    torch.manual_seed(seed)
    network, pairs = RankingNetwork(), detours.Pairs(ROOM)
    teachers = [Teacher(*boards, FIRST_SEED + seed) for boards in BOARDS]

    def play(step: int) -> tuple[list[Tensor], Tensor]:
        """The inputs of both moves of each new pair, one after the other, and the savings."""
        weights, pairs.count = network.weights(), 0
        for teacher in teachers:
            teacher.add_pairs(weights, step, pairs)
        *inputs, savings = (
            torch.from_numpy(np.asarray(array)[: pairs.count])
            for array in (pairs.features, pairs.neighbours, pairs.senders, pairs.savings)
        )
        return [array.flatten(0, 1) for array in inputs], savings

    network.whiten(*play(0)[0])
    optimisers = [
        torch.optim.Muon([p for p in network.parameters() if p.ndim == 2], RATE, 0.03, 0.9),
        torch.optim.Adam([p for p in network.parameters() if p.ndim == 1], RATE / 4),
    ]
    schedules = [torch.optim.lr_scheduler.PolynomialLR(each, steps, 1.5) for each in optimisers]
    for step in range(1, steps + 1):
        inputs, savings = play(step)
        scores = network(*inputs).view(-1, 2)
        network.zero_grad()
        (scores[:, 1] - scores[:, 0] - savings).square().mean().backward()
        for each in (*optimisers, *schedules):
            each.step()
        if (steps - step) % max(steps // 10, 1) == 0:
            reports = [teacher.report() for teacher in teachers]
            print(
                step, f"{time.process_time():.0f} s,", len(savings), "pairs:", *reports, flush=True
            )
            yield network.weights()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, required=True)
    options = parser.parse_args()
    torch.set_num_threads(1)
    made_with = {"steps": options.steps, "seed": options.seed}
    for weights in fit(**made_with):
        with write_whole(options.output) as file:
            np.savez(file, version=CLICK_WEIGHTS_VERSION, weights=weights, **made_with)
