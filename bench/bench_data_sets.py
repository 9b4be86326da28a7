"""What it costs to keep the positions of games, and the memory that a large batch takes."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial

import numpy as np

from bench.races import Peer, Race, Work, timed
from bench.table import Row
from bench.timing import in_child, peak_megabytes
from deminer import BatchBot, analyse_many, generate_many, play_positions, simulate
from tests.bots import safest


def games_by(function, strategy, games) -> Work:
    return Work(partial(function, "expert", games, strategy=strategy, seed=1, threads=1), games)


bench_play_positions = timed(
    *(
        Race(
            f"`play_positions`, an expert game by {name}",
            core=partial(games_by, play_positions, strategy, games),
            peers=[
                Peer("`simulate`", "deminer", partial(games_by, simulate, strategy, games), 1 / 1.3)
            ],
            rounds=3,
            topic="bots",
        )
        for name, strategy, games in (
            ("`fast`", "fast", 20_000),
            ("`strong`", "strong", 2000),
            ("a `BatchBot`", BatchBot(safest, guesses_only=True), 2000),
        )
    )
)


def positions_to_analyse():
    cells = play_positions("expert", 100, strategy="fast", seed=1).cells
    return partial(analyse_many, np.resize(cells, (60_000, *cells.shape[1:])), 99)


BATCHES = {
    "play_positions": lambda: partial(
        play_positions, "expert", 4000, strategy="fast", guesses_only=False, seed=1
    ),
    "analyse_many": positions_to_analyse,
    "generate_many": lambda: partial(generate_many, "expert", 500_000, seed=1),
}


def growth_and_size(name, on_processes):
    """How far the caller's peak memory rises, and the size of the result, in megabytes."""
    call, context = BATCHES[name](), multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(2, context) if on_processes else nullcontext() as executor:
        before = peak_megabytes()
        result = call(threads=2, executor=executor)
    parts = [result, *(getattr(result, field) for field in getattr(result, "__slots__", ()))]
    return peak_megabytes() - before, sum(getattr(part, "nbytes", 0) for part in parts) / 2**20


def bench_memory_of_data_sets(rows):
    for name in BATCHES:
        for place in ("threads", "processes"):
            growth, size = in_child(growth_and_size, name, place == "processes")
            rows.append(
                Row(
                    f"Peak memory of `{name}` on two {place}, for a result of {size:.0f} MB",
                    f"{growth:.0f} MB",
                    target="1.2x the result",
                    met=growth < 1.2 * size,
                    topic="bots",
                )
            )
