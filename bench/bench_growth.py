"""How time and memory grow with the board, up to the solver's limit.

A row has the time at each of the `SHAPES`, and the memory that the largest adds.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pytest

import deminer as dm
from bench.table import Row, duration
from bench.timing import in_child
from bench.watch import Watched, watch

SHAPES = [(16, 30), (50, 96), (316, 316), (1000, 1000)]  # Each pair is a tenfold step.
EXPERT = dm.LEVELS["expert"].density
PATIENCE = 20


def level_of(shape: tuple[int, int], density: float = EXPERT) -> dm.Level:
    return dm.Level(shape[1], shape[0], round(density * shape[0] * shape[1]))


def board_of(shape: tuple[int, int], density: float = EXPERT) -> dm.Board:
    return dm.generate(level_of(shape, density), start="opening", seed=1)


def scattered(shape: tuple[int, int], share: float = 0.1) -> dm.Position:
    board = board_of(shape)
    shown = (np.random.default_rng(1).random(shape) < share) & ~board.mask
    return dm.Position(np.where(shown, board.numbers.view(np.int8), dm.HIDDEN), board.level.mines)


def stuck(shape: tuple[int, int]) -> dm.Position:
    """Clues all over the board, and every cell that they prove safe opened."""
    board, position = board_of(shape), scattered(shape, 0.05)
    blanks = (board.numbers == 0) & ~board.mask
    # With no blank showing, no flood starts and few rounds are needed.
    cells = np.where(blanks, dm.HIDDEN, position.cells)
    while (
        safe := dm.analyse(position := dm.Position(cells, position.mines)).probabilities == 0
    ).any():
        near = dm.count_neighbours(dm.count_neighbours(safe) > 0) > 0
        cells = np.where(near | safe, dm.HIDDEN, cells)
    return position


Job = Callable[[tuple[int, int]], Callable[[], object]]
JOBS: dict[str, Job] = {
    "analyse, 10% open": lambda shape: partial(dm.analyse, scattered(shape)),
    "analyse, 35% open": lambda shape: partial(dm.analyse, scattered(shape, 0.35)),
    "outcomes": lambda shape: partial(dm.outcomes, stuck(shape), stuck_cell(shape)),
    "sample": lambda shape: partial(dm.sample, scattered(shape), 1, seed=1),
    "hint, safe": lambda shape: partial(dm.hint, scattered(shape)),
    "hint, guess": lambda shape: partial(dm.hint, stuck(shape)),
    **{
        f"best_move, {name}": lambda shape, name=name: partial(
            dm.best_move, stuck(shape), strategy=name
        )
        for name in ("fast", "strong", "best")
    },
    **{
        f"solve, {name}": lambda shape, name=name: partial(
            dm.solve, board_of(shape, 0.16), strategy=name
        )
        for name in ("fast", "best")
    },
    "no-guess board": lambda shape: partial(dm.generate, level_of(shape), no_guess=True, seed=1),
    "metrics": lambda shape: board_of(shape).metrics,
}
MOST_MEGABYTES = {"analyse, 35% open": 400}
PUBLISHED = (
    "analyse, 10% open",
    "analyse, 35% open",
    "best_move, strong",
    "no-guess board",
    "metrics",
)


def stuck_cell(shape: tuple[int, int]) -> tuple[int, int]:
    return dm.best_move(stuck(shape), strategy="fast").cell


def grow(name: str) -> list[Watched]:
    JOBS[name](SHAPES[0])()  # The first call loads code and data.
    return [watch_job(JOBS[name](shape)) for shape in SHAPES]


def watch_job(call: Callable[[], object]) -> Watched:
    """An estimate or a lost game is less work than the job's name suggests, so the ending tells."""
    results = []
    run = watch(lambda: results.append(call()), PATIENCE)
    if results and not getattr(results[0], "exact", True):
        return run._replace(ending="estimate")
    if results and not getattr(results[0], "won", True):
        return run._replace(ending="lost")
    return run


@pytest.mark.parametrize("name", JOBS)
def bench_growth(rows: list[Row], name: str) -> None:
    runs = in_child(grow, name)
    steps = " / ".join(
        duration(run.seconds) + ("" if run.ending == "returned" else f" ({run.ending})")
        for run in runs
    )
    deaf, most = max(run.deaf for run in runs), MOST_MEGABYTES.get(name)
    rows.append(
        Row(
            name,
            steps,
            result=f"{runs[-1].memory / 1e6:.0f} MB",
            target=f"Ctrl-C in 1 s: {duration(deaf)}" + (f"; {most} MB" if most else ""),
            met=deaf < 1 and not (most and runs[-1].memory > 1e6 * most),
            topic="growth" if name in PUBLISHED else "",
        )
    )
