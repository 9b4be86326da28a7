"""Compares settings of the search on the same boards, with most of the luck taken out.

    python -m bench.duel --games 100000 strong strong,width=6 best,rounds=1

A setting is a strategy, with changes to its `Effort`, and perhaps `weights=FILE` or `book=0`.
A game is scored by the exact value of its endgame, less the luck of each guess, which leaves the
mean alone. These are figures for tuning: a published win rate is a plain count on other seeds.
"""

import argparse
import dataclasses
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deminer import Level
from deminer._boards.generation import Recipe
from deminer._kernel.cluster import WorkerPool
from deminer._kernel.core.play import Player
from deminer._kernel.types import Start
from deminer._solver.effort import EFFORTS, read_book, read_weights
from deminer._solver.simulation import Z_95
from deminer._solver.strategy import standard_first_click

TUNING_SEED = 2**39


def make_player(setting: str, level: Level) -> Player:
    strategy, *words = setting.split(",")
    changes = dict(word.split("=") for word in words)
    weights = read_weights(Path(changes.pop("weights"))) if "weights" in changes else read_weights()
    book = read_book(level.shape)[: 0 if changes.pop("book", "1") == "0" else None]
    numbers = {name: float(text) if "." in text else int(text) for name, text in changes.items()}
    player = Player(*level.shape)
    player.equip(vars(dataclasses.replace(EFFORTS[strategy], **numbers)), weights, book)
    return player


def score(setting: str, recipe: Recipe, games: int, threads: int) -> NDArray[np.float64]:
    scores = np.empty(games)

    def work(first: int, out: NDArray[np.float64]) -> None:
        masks = recipe.masks(len(out), first, threads=1).view(np.uint8)
        player = make_player(setting, recipe.level)
        player.score_many(masks, recipe.first_click, out)

    WorkerPool.of(threads).fill(work, (), (scores,), 500)
    return scores


def mean_and_reach(values: NDArray[np.float64]) -> str:
    return f"{100 * values.mean():7.3f} ± {100 * Z_95 * values.std() / len(values) ** 0.5:.3f}"


def duel(
    settings: list[str], level: str, start: Start, games: int, seed: int, threads: int
) -> None:
    click = standard_first_click(Level.parse(level), start)
    recipe = Recipe.of(level, click, start=start, seed=TUNING_SEED + seed)
    print("win rate, %      over the first    µs a game  setting")
    first = None
    for setting in settings:
        began = time.process_time()
        scores = score(setting, recipe, games, threads)
        cost = 1e6 * (time.process_time() - began) / games
        first = scores if first is None else first
        print(mean_and_reach(scores), mean_and_reach(scores - first), f"{cost:10.0f}  ", setting)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="+")
    parser.add_argument("--level", default="expert")
    parser.add_argument("--start", default="safe")
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    duel(**vars(parser.parse_args()))
