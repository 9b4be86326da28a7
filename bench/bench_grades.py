"""Grading boards, and making them to a difficulty."""

import time
from functools import partial
from typing import get_args

import numpy as np

from bench.races import Race, Work, timed
from bench.table import Row, duration
from deminer import generate, generate_many
from deminer._kernel.difficulty import Difficulty
from deminer.metrics import grade

LIMIT = 0.1  # seconds a board
SEEDS = 200


def grade_all(count):
    masks = generate_many("expert", count, no_guess=True, seed=1)
    return Work(lambda: [grade(mask) for mask in masks], items=count)


bench_grading = timed(
    Race(
        "Grade a no-guess expert board",
        core=partial(grade_all, 500),
        fallback=partial(grade_all, 5),
        topic="boards",
    )
)


def seconds_for(level, difficulty, seed):
    began = time.process_time()
    generate(level, no_guess=True, difficulty=difficulty, seed=seed)
    return time.process_time() - began


def bench_difficulties(rows):
    """A search's time varies with the seed, so the slowest is what is held to the limit."""
    for level in ("beginner", "intermediate", "expert"):
        for difficulty in get_args(Difficulty):
            times = [seconds_for(level, difficulty, seed) for seed in range(SEEDS)]
            rows.append(
                Row(
                    f"{level.capitalize()}, {difficulty}",
                    duration(float(np.median(times))),
                    result=duration(max(times)),
                    target=f"under {LIMIT} s",
                    met=max(times) < LIMIT,
                    topic="difficulties",
                )
            )
