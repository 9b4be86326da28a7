"""The strategies' speed and memory. `bench.win_rates` counts their wins."""

import time

import numpy as np
import pytest

from bench.positions import replay
from bench.table import Row, duration, race
from bench.timing import in_child, on_fallback, on_peer, peak_megabytes, seconds
from bench.win_rates import SEED
from deminer import analyse, best_move, generate, simulate


def time_games(strategy, games, rounds=3):
    def play():
        simulate("expert", games, strategy=strategy, seed=1, threads=1)

    return seconds(play, rounds) / games


def time_yardstick():
    """ms-toollib plays a board by logic alone, from an opening in the centre."""
    import ms_toollib

    boards = [generate("expert", start="opening", seed=1, index=index) for index in range(1500)]
    grids = [np.where(board.mask, -1, board.numbers.view(np.int8)).tolist() for board in boards]
    click = boards[0].first_click
    return seconds(lambda: [ms_toollib.is_solvable(grid, *click) for grid in grids], 3) / len(grids)


@pytest.mark.parametrize(
    ("strategy", "games", "target"),
    [("fast", 50_000, 25), ("strong", 8000, 2.4), ("best", 3000, 0.24)],
)
def bench_games(rows, strategy, games, target):
    rows.append(
        race(
            f"An expert game, `{strategy}`",
            core=time_games(strategy, games),
            fallback=on_fallback(time_games, "fast", 100, 1) if strategy == "fast" else None,
            peer_name="ms-toollib is_solvable",
            peer=on_peer("ms_toollib", time_yardstick),
            target=target,
        )
    )


def bench_two_threads(rows):
    runs = {1: [], 2: []}
    for threads in (1, 2) * 3:
        runs[threads].append(
            simulate("expert", 200_000, strategy="fast", seed=SEED, threads=threads, record=True)
        )
    one, two = (max(run.games_per_second for run in runs[threads]) for threads in (1, 2))
    assert np.array_equal(runs[1][0].won, runs[2][0].won)
    rows.append(
        Row(
            "Two threads, `fast`, by the clock",
            f"{two:,.0f} games/s",
            peer=f"one thread: {one:,.0f} games/s",
            result=f"{two / one:.2f}x",
            target="1.8x",
            met=two / one >= 1.8,
        )
    )


def memory_after(games):
    simulate("expert", games, strategy="fast", seed=1)
    return peak_megabytes()


def bench_memory_of_a_long_run(rows):
    short, long = in_child(memory_after, 10_000), in_child(memory_after, 10_000_000)
    rows.append(
        Row(
            "Memory of `simulate`, 10 million games",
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
