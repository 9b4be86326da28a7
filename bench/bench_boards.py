"""Generating and measuring boards, beside ms-toollib."""

import time
from dataclasses import astuple

import numpy as np
import pytest

from bench.table import Row, duration, race
from bench.timing import on_fallback, on_peer, seconds
from deminer import Board, GenerationFailed, Level
from deminer.generation import generate_many
from deminer.metrics import bbbv

PEER = "ms_toollib"


def time_generate(level, count, options, rounds=3):
    def make():
        generate_many(level, count, seed=1, threads=1, **options)

    return seconds(make, rounds) / count


def time_peer_generate(function, level, count):
    import ms_toollib

    level = Level.parse(level)
    arguments = level.height, level.width, level.mines, level.height // 2, level.width // 2
    lay = getattr(ms_toollib, function)
    began = time.process_time()
    for _ in range(count):
        lay(*arguments)
    return (time.process_time() - began) / count


def race_generate(job, level, options, counts, function, target):
    core, fallback, peer = counts
    return race(
        job,
        core=time_generate(level, core, options),
        fallback=on_fallback(time_generate, level, fallback, options, 1),
        peer_name=f"ms-toollib {function}",
        peer=on_peer(PEER, time_peer_generate, function, level, peer),
        target=target,
    )


def bench_plain_boards(rows):
    counts = 20_000, 500, 10_000
    rows.append(race_generate("Expert board, in a batch", "expert", {}, counts, "laymine", 30))


def bench_uniform_no_guess_boards(rows):
    options = {"no_guess": True, "method": "uniform"}
    job, counts = "Uniform no-guess expert board", (3000, 10, 300)
    rows.append(race_generate(job, "expert", options, counts, "laymine_solvable", 50))


def bench_dense_no_guess_boards(rows):
    level, options = "30x16/170", {"no_guess": True}
    job = f"No-guess {level}"
    rows.append(race_generate(job, level, options, (200, 3, 100), "laymine_solvable_adjust", 5))
    masks = generate_many(level, 1000, seed=2, **options)
    mean_bbbv, mean_clump = bbbv(masks).mean(), np.mean([largest_clump(mask) for mask in masks])
    rows += [
        Row(f"{job}: mean 3BV", f"{mean_bbbv:.0f}", target="≥ 200", met=bool(mean_bbbv >= 200)),
        Row(
            f"{job}: mean largest clump",
            f"{mean_clump:.1f}",
            target="≤ 35",
            met=bool(mean_clump <= 35),
        ),
    ]


def largest_clump(mask):
    """The most mines that are joined by edges."""
    left, largest = set(map(tuple, np.argwhere(mask).tolist())), 0
    while left:
        clump = [left.pop()]
        for row, col in clump:
            touching = left & {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}
            left -= touching
            clump += touching
        largest = max(largest, len(clump))
    return largest


def time_slowest(level, count):
    times = []
    for seed in range(count):
        began = time.process_time()
        generate_many(level, 1, no_guess=True, seed=seed, threads=1)
        times.append(time.process_time() - began)
    return max(times)


def bench_awkward_no_guess_boards(rows):
    for level in ("100x100/2000", "9x9/33"):
        slowest = time_slowest(level, 50)
        job = f"No-guess {level}, slowest of 50 (fallback: of 2)"
        fallback = duration(on_fallback(time_slowest, level, 2))
        rows.append(Row(job, duration(slowest), fallback, target="< 1 s", met=slowest < 1))


def time_refusal(level, options):
    began = time.process_time()
    with pytest.raises(GenerationFailed):
        generate_many(level, 1, seed=1, threads=1, **options)
    return time.process_time() - began


def bench_giving_up_on_boards(rows):
    for job, level, options in (
        ("uniform 30x16/170", "30x16/170", {"no_guess": True, "method": "uniform"}),
        ("no-guess expert, 3BV under 10", "expert", {"no_guess": True, "bbbv": (0, 9)}),
    ):
        taken = time_refusal(level, options)
        rows.append(Row(f"Giving up: {job}", duration(taken), target="< 10 s", met=taken < 10))


def as_peer_board(mask):
    return np.where(mask, -1, Board(mask).numbers.astype(int)).tolist()


def time_bbbv(count):
    masks = generate_many("expert", count, seed=1)
    return seconds(lambda: bbbv(masks)) / count


def time_peer_bbbv(count):
    import ms_toollib

    boards = [as_peer_board(mask) for mask in generate_many("expert", count, seed=1)]
    return seconds(lambda: [ms_toollib.cal_bbbv(board) for board in boards]) / count


def bench_bbbv_of_boards(rows):
    rows.append(
        race(
            "3BV of an expert board, in a stack",
            core=time_bbbv(20_000),
            fallback=on_fallback(time_bbbv, 200),
            peer_name="ms-toollib cal_bbbv",
            peer=on_peer(PEER, time_peer_bbbv, 1000),
            target=20,
        )
    )


def peer_metrics(masks):
    import ms_toollib

    found = []
    for mask in masks:
        board = ms_toollib.Board(as_peer_board(mask))
        found.append((board.bbbv, board.op, board.isl, board.zini))
    return found


def bench_metrics_of_boards_agree(rows):
    levels = ["beginner", "intermediate", "expert", "master", "30x16/30", "16x30/170", "70x3/30"]
    masks = [mask for level in levels for mask in generate_many(level, 700, start="any", seed=3)]
    job = "3BV, openings, islands and ZiNi: boards that agree"
    theirs = on_peer(PEER, peer_metrics, masks)
    if theirs is None:
        rows.append(Row(job, "", peer="ms-toollib: missing"))
        return
    same = sum(astuple(Board(m).metrics()) == found for m, found in zip(masks, theirs, strict=True))
    total = len(masks)
    rows.append(Row(job, f"{same:,} of {total:,}", "", "ms-toollib", "", "all", same == total))
    assert same == total
