"""Exact analysis, beside ms-toollib."""

import statistics
import time
from functools import partial

import numpy as np

from bench.positions import positions_from_play
from bench.races import Peer, Race, Work, timed
from bench.table import Row, duration, race
from bench.timing import in_child, on_fallback, on_peer, peak_megabytes
from deminer import analyse, analyse_many, outcomes, sample
from tests import hard

PEER = "ms-toollib `cal_probability_onboard`"
# Thousands of positions, so that no cache or branch predictor learns them from pass to pass.
GAMES, FALLBACK_GAMES = 1000, 60
HARD_SEEDS = range(1, 6)


def guesses(games):
    return positions_from_play(games, guesses_only=True)


def moves(games):
    return positions_from_play(games, guesses_only=False, every=50)


def own_calls(positions):
    return [partial(analyse, position) for position in positions]


def peer_calls(positions):
    from ms_toollib import cal_probability_onboard

    return [
        partial(cal_probability_onboard, np.where(each.cells < 0, 10, each.cells).tolist(), 99)
        for each in positions
    ]


def one_pass(calls_for, positions, games):
    calls = calls_for(positions(games))

    def call_each():
        for call in calls:
            call()

    return Work(call_each, len(calls))


def one_stack(games):
    stack = np.stack([position.cells for position in moves(games)])
    return Work(lambda: analyse_many(stack, 99, threads=1), len(stack))


bench_analyse = timed(
    Race(
        "`analyse` where logic ends, mean",
        core=partial(one_pass, own_calls, guesses, GAMES),
        fallback=partial(one_pass, own_calls, guesses, FALLBACK_GAMES),
        peers=[Peer(PEER, "ms_toollib", partial(one_pass, peer_calls, guesses, GAMES), 100)],
        rounds=3,
        topic="analysis",
    ),
    Race(
        "`analyse_many` at any move, mean",
        core=partial(one_stack, GAMES),
        fallback=partial(one_stack, FALLBACK_GAMES),
        peers=[Peer(PEER, "ms_toollib", partial(one_pass, peer_calls, moves, GAMES), 50)],
        rounds=3,
        topic="analysis",
    ),
)


def median_call(calls_for, games):
    """Each position is seen once. The clock is the wall's, as it is far cheaper to read."""
    times = []
    for call in calls_for(guesses(games)):
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def bench_analyse_median(rows):
    rows.append(
        race(
            "`analyse` where logic ends, median",
            core=in_child(median_call, own_calls, GAMES),
            fallback=on_fallback(median_call, own_calls, FALLBACK_GAMES),
            peer_name=PEER,
            peer=on_peer("ms_toollib", median_call, peer_calls, GAMES),
            target=30,
            topic="analysis",
        )
    )


def analyse_each_once(make):
    """The longest time, the process's peak memory, and how many answers were exact."""
    slowest, exact = 0, 0
    for seed in HARD_SEEDS:
        position, _ = make(seed)
        began = time.process_time()
        exact += analyse(position).exact
        slowest = max(slowest, time.process_time() - began)
    return slowest, peak_megabytes(), exact


def bench_hard_positions(rows):
    for kind, make in (hard.EXPERT | hard.LARGE).items():
        slowest, memory, exact = in_child(analyse_each_once, make)
        if kind in hard.EXPERT:
            target, met = "exact in 0.1 s", slowest < 0.1 and exact == len(HARD_SEEDS)
        else:
            target, met = "2 s, 500 MB", slowest < 2 and memory < 500
        rows.append(
            Row(
                f"{kind.capitalize()}, {make(1)[0].level}",
                f"{duration(slowest)}, {memory:.0f} MB",
                result=f"{exact} of {len(HARD_SEEDS)}",
                target=target,
                met=met,
                topic="hard",
            )
        )


def ask_of_a_huge_position(ask):
    position, _ = hard.scattered("1000x1000/200000", 0.1, seed=1)
    began = time.process_time()
    exact = getattr(ask(position), "exact", True)  # The other two raise, rather than estimate.
    return time.process_time() - began, peak_megabytes(), exact


def bench_a_huge_position(rows):
    for ask in (partial(analyse), partial(sample, count=1), partial(outcomes, cell=(500, 500))):
        seconds, memory, exact = in_child(ask_of_a_huge_position, ask)
        rows.append(
            Row(
                f"One of 1000x1000/200000, a tenth open: `{ask.func.__name__}`",
                f"{duration(seconds)}, {memory:.0f} MB",
                result="yes" if exact else "no",
                target="exact in 3 s, 500 MB",
                met=exact and seconds < 3 and memory < 500,
                topic="hard",
            )
        )
