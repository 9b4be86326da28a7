"""`deminer analyse` as a whole process, and hints."""

import os
import statistics
import subprocess
import sys
import time
import timeit
from pathlib import Path

import numpy as np

from bench.table import Row, duration
from bench.timing import on_fallback, seconds
from deminer import HIDDEN, Position
from deminer.explanation import hint
from deminer.game import Game
from deminer.generation import generate

PROCESS_TARGET = 0.4


def bench_analyse_command(rows: list[Row], tmp_path: Path) -> None:
    game = Game(generate("expert", start="opening", seed=5))
    while (move := hint(game.position)).logic is not None:
        game.reveal(*move.cell)
    file = tmp_path / "stuck.txt"
    file.write_text(str(game.position))
    core, fallback = (_whole_process(file, backend) for backend in ("native", "python"))
    rows.append(
        Row(
            "deminer analyse, expert position that needs a guess, whole process",
            duration(core),
            duration(fallback),
            target=f"under {PROCESS_TARGET} s",
            met=core < PROCESS_TARGET,
        )
    )


def bench_hint(rows: list[Row]) -> None:
    core, fallback = _mean_hint(), on_fallback(_mean_hint)
    rows.append(Row("hint, mean over an expert game", duration(core), duration(fallback)))
    board = generate("1000x1000/180000", seed=1)
    covered = board.mask | (np.random.default_rng(1).random(board.level.shape) < 0.1)
    large = Position(np.where(covered, HIDDEN, board.numbers.astype(np.int8)), board.level.mines)
    rows.append(Row("hint, 1000x1000", duration(seconds(lambda: hint(large), rounds=3))))


def _whole_process(file: Path, backend: str) -> float:
    """The median time on the clock, since that is what a user waits."""
    line = [sys.executable, "-m", "deminer", "analyse", str(file)]
    # An installed package has its bytecode, so the first run may write some, and is not counted.
    cache = {"PYTHONPYCACHEPREFIX": str(file.parent), "PYTHONDONTWRITEBYTECODE": ""}
    environment = os.environ | cache | {"DEMINER_BACKEND": backend}

    def run() -> None:
        subprocess.run(line, env=environment, check=True, stdout=subprocess.DEVNULL)

    return statistics.median(timeit.repeat(run, number=1, repeat=10)[1:])


def _mean_hint() -> float:
    game = Game(generate("expert", no_guess=True, seed=1))
    start, hints = time.process_time(), 0
    while game.state == "playing":
        game.reveal(*hint(game.position).cell)
        hints += 1
    return (time.process_time() - start) / hints
