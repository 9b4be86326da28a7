"""`deminer analyse` and `deminer hint` as whole processes, and hints."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from bench.positions import positions_from_play, replay
from bench.races import Race, Work, timed
from bench.table import Row
from deminer import HIDDEN, Position, coach, engine, evaluate, hint
from deminer._apps import cli
from deminer._apps.web.handlers import analyse as page
from deminer._boards.generation import generate
from deminer._io.json_text import plain
from deminer._services.engine.keys import Keys
from deminer.game import Game
from tests.solver.explanation.test_steps import stuck_positions


def write_stuck_position(path: Path) -> Path:
    game = Game(generate("expert", start="opening", seed=5))
    while (move := hint(game.position)).logic is not None:
        game.reveal(*move.cell)
    path.write_text(str(game.position))
    return path


def process(*line: object, bytecode: Path) -> Callable[[], object]:
    """An installed package has its bytecode, so the first run may write some in that folder."""
    cache = {"PYTHONPYCACHEPREFIX": str(bytecode), "PYTHONDONTWRITEBYTECODE": ""}
    words = [sys.executable, *map(str, line)]
    return partial(subprocess.run, words, env=os.environ | cache, check=True, capture_output=True)


def whole_process() -> Work:
    """By the clock, since that is what a user waits."""
    stuck = write_stuck_position(Path("stuck.txt"))
    run = process("-m", "deminer", "analyse", stuck, bytecode=Path.cwd())
    return Work(run, clock=time.perf_counter)


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def hints_of_a_game() -> Work:
    board = generate("expert", no_guess=True, seed=1)
    positions = [position for position, _ in replay(board, "fast")]
    return Work(lambda: [hint(position) for position in positions], len(positions))


def large_hint() -> Work:
    board = generate("1000x1000/180000", seed=1)
    covered = board.mask | (np.random.default_rng(1).random(board.level.shape) < 0.1)
    large = Position(np.where(covered, HIDDEN, board.numbers.astype(np.int8)), board.level.mines)
    return Work(partial(hint, large))


bench_analyse_command = timed(
    Race(
        "`deminer analyse` where logic ends, the whole process",
        core=whole_process,
        fallback=whole_process,
        limit=0.4,
        topic="waiting",
    )
)
bench_hint = timed(
    Race(
        "`hint`, mean over a no-guess game",
        core=hints_of_a_game,
        fallback=hints_of_a_game,
        rounds=3,
        topic="waiting",
    ),
    Race("`hint`, 1000x1000", core=large_hint),
)


def bench_start_up(rows: list[Row], tmp_path: Path) -> None:
    """In turns, so that a drift in the machine's speed falls on both. The first turn warms up."""
    stuck = write_stuck_position(tmp_path / "stuck.txt")
    ours, numpy = (
        Work(process(*line, bytecode=tmp_path), clock=cpu_of_children)
        for line in (("-m", "deminer", "hint", stuck), ("-c", "import numpy"))
    )
    _, *ratios = (ours.seconds(1) / numpy.seconds(1) for _ in range(16))
    ratio = statistics.median(ratios)
    job = "`deminer hint` where logic ends, its CPU time over that of `import numpy`"
    rows.append(Row(job, f"{ratio:.2f}x", target="2.3x", met=ratio <= 2.3, topic="waiting"))


def bench_one_answer(rows: list[Row], tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    """The whole hint, with its words and caveats, from every front end."""
    positions, path = positions_from_play(300, guesses_only=True), tmp_path / "stuck.txt"
    differing = faulted = 0
    for position in positions:
        move, keys = hint(position), {"cells": position.cells.tolist(), "mines": position.mines}
        answers = [engine.answer("hint", keys), page.worth(Keys(keys, engine.Limits()))["best"]]
        path.write_text(str(position))
        for words in (["hint"], ["analyse"], ["analyse", "--win-chances"]):
            cli.run([*words, str(path), "--json"])
            printed = json.loads(capsys.readouterr().out)
            answers.append(printed.get("hint", printed))
        cells = {move.cell, evaluate(position).cell, coach.advise(position).cell}
        differing += len(cells) > 1 or any(plain(answer) != plain(move) for answer in answers)
        faulted += coach.judge(position, move.cell).verdict in coach.MISTAKES
    for job, count in (("two front ends differ", differing), ("the hint is a mistake", faulted)):
        figure = f"{count} of {len(positions):,}"
        rows.append(Row(f"Stuck expert positions where {job}", figure, target="0", met=not count))


def bench_hint_wording(rows: list[Row]) -> None:
    """Words are counted between spaces, so that a cell's name is two."""
    hints = [found for found in map(hint, stuck_positions(range(40))) if found.logic == "pairs"]
    words = statistics.median(len(found.text.split()) for found in hints)
    named = statistics.mean(found.pattern is not None for found in hints)
    job = f"{len(hints)} two-clue hints on expert, with the mines flagged"
    rows.append(Row(f"{job}: median words", f"{words:g}", target="20", met=words <= 20))
    rows.append(Row(f"{job}: with a name", f"{named:.0%}", target="80%", met=named >= 0.8))
