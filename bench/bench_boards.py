"""Generating and measuring boards, beside ms-toollib."""

import time
from dataclasses import astuple
from functools import partial

import numpy as np
import pytest

from bench.races import Peer, Race, Work, timed
from bench.table import Row, duration
from bench.timing import on_peer
from deminer import Board, GenerationFailed, Level, count_neighbours, generate, is_no_guess
from deminer._boards.generation import generate_many
from deminer.metrics import bbbv

PEER = "ms_toollib"
DENSE = "30x16/170"


def peer(function, work, *arguments, target=None):
    return Peer(f"ms-toollib `{function}`", PEER, partial(work, function, *arguments), target)


def in_a_batch(level, count, **options):
    """With their numbers, since the peer's boards come with theirs."""

    def make():
        count_neighbours(generate_many(level, count, seed=1, threads=1, **options))

    return Work(make, count)


def one_by_one(level, count, seed=1):
    """Each board is dropped at once, as the peer's are."""

    def make():
        for index in range(count):
            _ = generate(level, seed=seed, index=index).numbers

    return Work(make, count)


def peer_generating(function, level, count):
    """Its boards cannot be seeded. A call counts as a board even if it gave up."""
    import ms_toollib

    level = Level.parse(level)
    arguments = level.height, level.width, level.mines, level.height // 2, level.width // 2
    lay = getattr(ms_toollib, function)

    def make():
        for _ in range(count):
            lay(*arguments)

    return Work(make, count)


def generation_race(job, work, level, counts, function, target=None, **options):
    core, fallback, theirs = counts
    return Race(
        job,
        core=partial(work, level, core, **options),
        fallback=partial(work, level, fallback, **options),
        peers=[peer(function, peer_generating, level, theirs, target=target)],
        rounds=3,
        topic="boards",
    )


bench_generate = timed(
    generation_race("A board, one call", one_by_one, "expert", (1000, 500, 1000), "laymine", 4),
    generation_race(
        "A board, one call with no seed",
        one_by_one,
        "expert",
        (1000, 500, 1000),
        "laymine",
        4,
        seed=None,
    ),
    generation_race(
        "A board, in a batch", in_a_batch, "expert", (20_000, 500, 10_000), "laymine", 30
    ),
    generation_race(
        "A uniform no-guess board, in a batch",
        in_a_batch,
        "expert",
        (3000, 20, 100),
        "laymine_solvable",
        50,
        no_guess=True,
        method="uniform",
    ),
    generation_race(
        "A no-guess board of 170 mines, in a batch",
        in_a_batch,
        DENSE,
        (200, 2, 50),
        "laymine_solvable_adjust",
        35,
        no_guess=True,
    ),
)


def bench_looks_of_dense_no_guess_boards(rows):
    masks, job = generate_many(DENSE, 1000, seed=2, no_guess=True), f"No-guess {DENSE}"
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
        job = f"No-guess {level}, slowest of 50"
        rows.append(Row(job, duration(slowest), target="< 1 s", met=slowest < 1))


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


def boards_with_openings(count):
    return [generate("expert", start="opening", seed=1, index=index) for index in range(count)]


def on_each_board(function, count):
    boards = boards_with_openings(count)
    return Work(lambda: [function(board) for board in boards], count)


def bbbv_of(board):
    return bbbv(board.mask)


def bbbv_of_a_stack(count):
    masks = np.stack([board.mask for board in boards_with_openings(count)])
    return Work(partial(bbbv, masks), count)


def peer_on_each_board(function, count):
    import ms_toollib

    boards, call = boards_with_openings(count), getattr(ms_toollib, function)
    click = boards[0].first_click if function == "is_solvable" else ()
    grids = [as_peer_board(board.mask) for board in boards]
    return Work(lambda: [call(grid, *click) for grid in grids], count)


bench_measures_of_boards = timed(
    Race(
        "`is_no_guess`, one call",
        core=partial(on_each_board, is_no_guess, 1000),
        fallback=partial(on_each_board, is_no_guess, 100),
        peers=[peer("is_solvable", peer_on_each_board, 1000)],
        rounds=3,
        topic="boards",
    ),
    Race(
        "3BV, one call",
        core=partial(on_each_board, bbbv_of, 2000),
        fallback=partial(on_each_board, bbbv_of, 2000),
        peers=[peer("cal_bbbv", peer_on_each_board, 2000, target=15)],
        topic="boards",
    ),
    Race(
        "3BV, in a stack",
        core=partial(bbbv_of_a_stack, 2000),
        fallback=partial(bbbv_of_a_stack, 2000),
        peers=[peer("cal_bbbv", peer_on_each_board, 2000, target=120)],
        topic="boards",
    ),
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
