"""Checks that a stronger strategy is never behind a weaker one, over many kinds of level.

    python -m bench.levels --store build/levels.json

All three play the same boards, so a difference is known far better than a win rate. It prints the
manual's table, and a stopped run resumes.
"""

import argparse
import json
from itertools import pairwise
from pathlib import Path

import numpy as np

from bench.signature import signature
from bench.win_rates import SEED
from deminer import Level, generate_many, solve_many
from deminer._io.atomic import write_whole
from deminer._solver.simulation import Z_95

STRATEGIES = ("fast", "strong", "best")
LEVELS = [
    *("5x5/3", "5x5/7", "8x8/10", "9x9/22", "10x10/30", "12x12/8", "16x16/60", "20x20/40"),
    *("24x24/115", "30x20/130", "40x40/160", "40x40/300", "60x60/250", "60x60/600"),
    *("100x100/500", "100x100/1000", "100x100/1500", "60x1/4", "50x2/10", "100x4/60"),
]
CHUNK = 1000


def play(level: Level, games: int, seed: int, threads: int | None) -> list[list[int]]:
    """How many games both of each two strategies won."""
    both = np.zeros((len(STRATEGIES),) * 2, int)
    for index in range(0, games, CHUNK):
        masks = generate_many(level, min(CHUNK, games - index), (0, 0), seed=seed, index=index)
        won = np.array(
            [solve_many(masks, (0, 0), strategy=name, threads=threads).won for name in STRATEGIES],
            int,
        )
        both += won @ won.T
    return both.tolist()


def gain(both: list[list[int]], games: int, weaker: int, stronger: int) -> str:
    differing = both[weaker][weaker] + both[stronger][stronger] - 2 * both[weaker][stronger]
    mean = (both[stronger][stronger] - both[weaker][weaker]) / games
    reach = Z_95 * ((differing / games - mean**2) / games) ** 0.5
    return f"{100 * mean:+.2f} ± {100 * reach:.2f}{' (behind)' * (mean + reach < 0)}"


def report(levels: list[str], games: int, seed: int, store: Path, threads: int | None) -> None:
    counts = json.loads(store.read_text()) if store.exists() else {}
    play_now = ":".join(map(signature, STRATEGIES))  # A change in play starts the count again.
    print("| Level | `fast` wins, % | `strong` gains | `best` gains on that |\n|---|---|---|---|")
    for name in levels or LEVELS:
        key = f"{name}:{games}:{seed}:{play_now}"
        if key not in counts:
            counts[key] = play(Level.parse(name), games, seed, threads)
            store.parent.mkdir(parents=True, exist_ok=True)
            with write_whole(store) as file:
                file.write(json.dumps(counts).encode())
        gains = (gain(counts[key], games, *pair) for pair in pairwise(range(len(STRATEGIES))))
        rate = f"{100 * counts[key][0][0] / games:.1f}"
        print("|", " | ".join([name, rate, *gains]), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*")
    parser.add_argument("--games", type=int, default=10_000, help="on each level")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--store", type=Path, default=Path("build/levels.json"))
    parser.add_argument("--threads", type=int)
    report(**vars(parser.parse_args()))
