"""Logic's time a cell, by the board's shape and by the processor's instructions."""

from contextlib import ExitStack
from functools import cache
from statistics import median

import numpy as np

from bench.races import Work
from bench.table import Row, duration
from bench.timing import child
from deminer import Level, generate_many
from deminer._kernel import backend

EXPERT = "30x16/99"
SHAPES = ["16x30/99", "31x16/102", "24x24/119", "50x50/516", "100x100/2062"]  # at expert's density
CELLS, ROUNDS = 1_000_000, 15


@cache
def clearing(name):
    """Boards that one and two clues clear, so that nothing is counted. Dealing is in the time."""
    level = Level.parse(name)
    click, count = (level.height // 2, level.width // 2), CELLS // level.cells
    masks = generate_many(level, count, click, no_guess=True, logic="pairs", seed=1, threads=1)
    player = backend.play.Player(*level.shape)
    results = np.zeros(count, np.uint8), np.zeros(count, np.int32)
    return Work(lambda: player.play_many(masks.view(np.uint8), click, None, *results), masks.size)


def seconds_a_cell(name):
    work = clearing(name)
    return work.seconds(3) / 3 / work.items


def against_the_first(entrants):
    """Each (process, level) has a turn in every round. Gives the median time and ratio of each."""
    rounds = [
        [process.submit(seconds_a_cell, name).result() for process, name in entrants]
        for _ in range(ROUNDS)
    ]
    return [
        (median(times[k] for times in rounds), median(times[k] / times[0] for times in rounds))
        for k in range(len(entrants))
    ]


def row(job, seconds, ratio, most):
    target, met = ("", None) if most is None else (f"≤ {most}x", ratio <= most)
    return Row(
        job, duration(seconds), result=f"{ratio:.2f}x", target=target, met=met, topic="logic"
    )


def bench_logic_by_shape(rows):
    with child() as process:
        timings = against_the_first([(process, name) for name in (EXPERT, *SHAPES)])
    for name, timing in zip((EXPERT, *SHAPES), timings, strict=True):
        rows.append(row(name, *timing, None if name == EXPERT else 1.5))


def bench_logic_by_instructions(rows, monkeypatch):
    from deminer._kernel.core.simd.dispatch import AVAILABLE

    with ExitStack() as stack:
        entrants = []
        for instructions in AVAILABLE:
            monkeypatch.setenv("DEMINER_SIMD", instructions)
            process = stack.enter_context(child())
            process.submit(seconds_a_cell, EXPERT).result()  # It starts while that is set.
            entrants.append((process, EXPERT))
        timings = against_the_first(entrants)
    for instructions, timing in zip(AVAILABLE[1:], timings[1:], strict=True):
        rows.append(row(f"{EXPERT}, with `DEMINER_SIMD={instructions}`", *timing, 2.5))
