"""The strategies' speed and memory. `bench.win_rates` counts their wins."""

import time
from functools import partial

import numpy as np

from bench.bench_boards import peer_on_each_board
from bench.positions import replay
from bench.races import Peer, Race, Work, timed
from bench.table import Row, duration
from bench.timing import in_child, peak_megabytes
from deminer import analyse, best_move, generate, simulate


def playing(strategy, games, threads=1, clock=time.process_time):
    play = partial(simulate, "expert", games, strategy=strategy, seed=1, threads=threads)
    return Work(play, games, clock=clock)


def games_race(strategy, games, target):
    """No peer that pip installs plays whole games, so a smaller job is the yardstick."""
    yardstick = partial(peer_on_each_board, "is_solvable", 1000)
    return Race(
        f"A `{strategy}` game",
        core=partial(playing, strategy, games),
        fallback=partial(playing, strategy, 50) if strategy == "fast" else None,
        peers=[Peer("ms-toollib, logic alone", "ms_toollib", yardstick, target)],
        rounds=3,
        topic="games",
    )


bench_games = timed(
    *(
        games_race(strategy, games, target)
        for strategy, games, target in [
            ("fast", 50_000, 100),
            ("strong", 8000, 14),
            ("best", 2000, 0.24),
        ]
    )
)
by_the_clock = partial(playing, "fast", 100_000, clock=time.perf_counter)
bench_two_threads = timed(
    Race(
        "A `fast` game on two threads",
        core=partial(by_the_clock, threads=2),
        peers=[Peer("one thread", "deminer", by_the_clock, 1.8)],
        rounds=3,
        topic="games",
    )
)


def memory_after(games):
    simulate("beginner", games, strategy="fast", seed=1)
    return peak_megabytes()


def bench_memory_of_a_long_run(rows):
    short, long = in_child(memory_after, 10_000), in_child(memory_after, 10_000_000)
    rows.append(
        Row(
            "Memory of `simulate`, 10 million beginner games",
            f"{long:.0f} MB",
            peer=f"10,000 games: {short:.0f} MB",
            target="flat",
            met=long < 1.1 * short,
        )
    )


def watch_best(games):
    """The slowest guess, the memory that the search added, and how the small endgames went."""
    before, slowest, endgames, unsolved = peak_megabytes(), 0, 0, 0
    for index in range(games):
        for position, is_guess in replay(generate("expert", (0, 0), seed=1, index=index), "best"):
            if is_guess:
                began = time.process_time()
                move = best_move(position, strategy="best")
                slowest = max(slowest, time.process_time() - began)
                if analyse(position).log10_layouts < np.log10(400.5):
                    endgames += 1
                    unsolved += move.win_chance is None
    return slowest, peak_megabytes() - before, endgames, unsolved


def bench_limits_of_best(rows):
    games = 8000
    slowest, memory, endgames, unsolved = in_child(watch_best, games)
    job = f"`best` over {games:,} expert games"
    rows += [
        Row(f"{job}: slowest move", duration(slowest), target="2 s", met=slowest < 2),
        Row(f"{job}: memory added", f"{memory:.0f} MB", target="200 MB", met=memory < 200),
        Row(f"{job}: endgames of ≤ 400 layouts unsolved", f"{unsolved} of {endgames:,}"),
    ]
