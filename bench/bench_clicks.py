"""The fewest clicks: their speed beside `ms_toollib.is_solvable`, their bounds, and their truth."""

import time
from functools import partial

import numpy as np
import pytest

from bench.bench_boards import peer_on_each_board
from bench.bench_review import expert_games
from bench.races import Race, Work, timed
from bench.table import Row, duration
from deminer import (
    Position,
    bbbv,
    fewest_clicks,
    fewest_clicks_many,
    generate,
    generate_many,
    load_replay,
    review,
)
from tests.oracles.click_sequences import fewest_by_search, random_game, wins

SEED = 5_081_977  # No tuning saw its boards.


def plan_all(count):
    masks = generate_many("expert", count, seed=SEED)
    return Work(lambda: [fewest_clicks(mask) for mask in masks], items=count)


bench_plans = timed(
    Race(
        "The fewest clicks of an expert board, the mean",
        core=partial(plan_all, 100),
        fallback=partial(plan_all, 3),
        rounds=3,
        topic="clicks",
    )
)


def clocked(call, *arguments):
    began = time.process_time()
    return call(*arguments), time.process_time() - began


def bench_expert_boards(rows):
    """The yardstick is timed between the boards."""
    pytest.importorskip("ms_toollib")
    peer = peer_on_each_board("is_solvable", 100)
    times, yardsticks, exact = [], [], 0
    for k, mask in enumerate(generate_many("expert", 1000, seed=SEED)):
        plan, taken = clocked(fewest_clicks, mask)
        assert wins(plan)
        exact += plan.exact
        times.append(taken)
        if k % 100 == 0:
            yardsticks.append(peer.seconds(1) / peer.items)
    yardstick = float(np.mean(yardsticks))
    for name, share, most in (("median", 50, 8), ("95th percentile", 95, 30)):
        taken = float(np.percentile(times, share))
        rows.append(
            Row(
                f"... the {name} of 1,000",
                duration(taken),
                result=f"{taken / yardstick:.1f}x the time of `ms_toollib.is_solvable`; "
                f"{exact:,} exact",
                target=f"{most}x, all exact",
                met=taken < most * yardstick and exact == len(times),
                topic="clicks",
            )
        )


def bench_large_boards(rows):
    gaps, times = [], []
    for index in range(5):
        board = generate("100x100/2000", seed=SEED, index=index)
        plan, taken = clocked(fewest_clicks, board.mask)
        assert wins(plan)
        assert plan.clicks <= board.metrics().zini
        gaps.append(plan.clicks / plan.lower_bound - 1)
        times.append(taken)
    rows.append(
        Row(
            "A plan for 100x100/2000, the worst of 5",
            duration(max(times)),
            result=f"{max(gaps):.1%} over its lower bound",
            target="2%, in 5 s",
            met=max(gaps) <= 0.02 and max(times) < 5,
            topic="clicks",
        )
    )


def bench_wasted_clicks(rows):
    won = [replay for replay in map(load_replay, expert_games()) if replay.won]
    if not won:
        pytest.skip("the outside samples are absent")
    times = []
    for replay, found in zip(won, map(review, won), strict=True):
        wasted, taken = clocked(found.wasted)
        assert sum(wasted) == len(replay.moves) - found.fewest_clicks().clicks
        times.append(taken)
    job = f"The cost of each click of an expert win, the slowest of {len(won)}"
    rows.append(
        Row(job, duration(max(times)), target="1.5 s", met=max(times) < 1.5, topic="clicks")
    )


@pytest.mark.parametrize(
    ("height", "width", "wrong_flags", "games"),
    [
        (1, 8, True, 300),
        (2, 4, True, 600),
        (3, 3, True, 900),
        (3, 4, False, 900),
        (4, 4, False, 60),
    ],
)
def bench_every_sequence(height, width, wrong_flags, games):
    rng = np.random.default_rng(SEED)
    for k in range(games):
        game = random_game(rng, height, width, k % 6 * 2)
        plan = fewest_clicks(game.board, position=game.position)
        assert plan.clicks == fewest_by_search(game.board.mask, game.cells, wrong_flags)
        assert plan.exact
        assert wins(plan)


def bench_turned_boards():
    """Too large to search. Each turn has its own pruning, order and dominance, and one answer."""
    rng = np.random.default_rng(SEED)
    for k in range(1000):
        game = random_game(rng, 15, 15, k % 4 * 30, density=0.1 + k % 5 * 0.05)
        turned = [(np.rot90(game.board.mask, n), np.rot90(game.cells, n)) for n in range(4)]
        plans = [fewest_clicks(m, position=Position(c, game.level.mines)) for m, c in turned]
        assert len({plan.clicks for plan in plans}) == 1
        assert wins(plans[0])


def print_spread():
    """The table in docs/clicks.md."""
    for level, count in (("beginner", 20_000), ("intermediate", 10_000), ("expert", 5000)):
        masks = generate_many(level, count, start="any", seed=SEED)
        found = fewest_clicks_many(masks)
        assert found.exact.all()
        ratios = 100 * bbbv(masks) / found.clicks
        figures = [ratios.mean(), *np.percentile(ratios, [1, 10, 50, 90, 99]), ratios.max()]
        cells = " | ".join(f"{figure:.0f}%" for figure in figures)
        print(f"| {level.capitalize()} | {count:,} | {found.clicks.mean():.1f} | {cells} |")


if __name__ == "__main__":
    print_spread()
