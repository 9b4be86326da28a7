"""Play for efficiency: how well and how fast, beside `ms_toollib.is_solvable`."""

import time

import pytest

from bench.bench_boards import peer_on_each_board
from bench.table import Row, duration
from deminer import simulate

SEED = 503_560_421  # drawn at random, after the weights were committed


@pytest.mark.parametrize(
    ("level", "games", "target"),
    [("beginner", 100_000, 1.10), ("intermediate", 20_000, 1.19), ("expert", 6_000, 1.23)],
)
def bench_efficiency_of_the_wins(rows, level, games, target):
    result = simulate(level, games, goal="efficiency", seed=SEED, record=True)
    assert (result.won == simulate(level, games, seed=SEED, record=True).won).all()
    low, high = result.efficiency_interval
    rows.append(
        Row(
            f"Mean efficiency of the wins, {games:,} {level} games",
            f"{result.efficiency:.2%} ± {100 * (high - low) / 2:.2f}",
            result=f"{result.win_rate:.1%} won: the games that `strong` wins",
            target=f"{target:.0%}",
            met=result.efficiency >= target,
        )
    )


def bench_an_expert_game(rows):
    """The yardstick is timed between the runs."""
    pytest.importorskip("ms_toollib")
    peer, taken, yardstick, runs, games = peer_on_each_board("is_solvable", 100), 0, 0, 4, 100
    for run in range(runs):
        began = time.process_time()
        simulate("expert", games, goal="efficiency", seed=SEED, index=run * games, threads=1)
        taken += (time.process_time() - began) / (runs * games)
        yardstick += peer.seconds(1) / (runs * peer.items)
    rows.append(
        Row(
            "An expert game, played for efficiency",
            duration(taken),
            result=f"{taken / yardstick:.1f}x the time of `ms_toollib.is_solvable`",
            target="30x",
            met=taken < 30 * yardstick,
            topic="clicks",
        )
    )
