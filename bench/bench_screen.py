"""How soon the full-screen game answers a key."""

import os
import select
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest

from bench.table import Row, duration
from deminer import HIDDEN, Level
from deminer._services.playing.attempt import Dealer

QUIET = 0.12  # Seconds without output after which the screen is taken to be complete.
TARGET = 0.05


def drain(terminal, patience):
    """Read until the game falls silent, and return when it last drew more than its clock."""
    drawn = None
    while select.select([terminal], [], [], QUIET if drawn else patience)[0]:
        output = os.read(terminal, 1 << 16)
        if b"Time" not in output or len(output) > 300:
            drawn = time.perf_counter()
    assert drawn is not None, "the game drew nothing"
    return drawn


def keys():
    """A first click, then steps, flags, reveals and hints, without and with the probabilities."""
    game = Dealer().deal(Level.parse("expert"), seed=1).game
    game.reveal(8, 15)
    yield " "
    for row, cols, step in ((8, range(16, 30), "l"), (9, range(28, 14, -1), "h")):
        for col in cols:
            yield step
            if game.cells[row, col] == HIDDEN:
                mine = game.board.mask[row, col]
                (game.flag if mine else game.reveal)(row, col)
                yield "f" if mine else " "
        yield from "jp"
    yield from "? ? ?"


def delays(backend, folder):
    """For each key, the time until the last of its effect reaches a real 80x24 terminal."""
    termios = pytest.importorskip("termios")
    terminal, far_end = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    folders = dict.fromkeys(("XDG_STATE_HOME", "XDG_DATA_HOME"), str(folder))
    environment = os.environ | folders | {"DEMINER_BACKEND": backend}
    command = [sys.executable, "-m", "deminer", "play", "expert", "--seed", "1"]
    game = subprocess.Popen(command, stdin=far_end, stdout=far_end, stderr=far_end, env=environment)
    try:
        drain(terminal, 30)
        time.sleep(2)
        while select.select([terminal], [], [], 0)[0]:
            os.read(terminal, 1 << 16)
        for key in keys():
            pressed = time.perf_counter()
            os.write(terminal, key.encode())
            yield drain(terminal, 10) - pressed
    finally:
        game.kill()
        game.wait()
        os.close(terminal)
        os.close(far_end)


@pytest.mark.skipif(find_spec("textual") is None, reason="needs the play extra")
def bench_screen_key(rows, tmp_path):
    core, fallback = (sorted(delays(backend, tmp_path)) for backend in ("native", "python"))
    for name, place in (("median", len(core) // 2), ("slowest", -1)):
        job = f"`deminer play`, key to screen, {name} of {len(core)}"
        figures = duration(core[place]), duration(fallback[place])
        met = core[place] < TARGET
        rows.append(Row(job, *figures, target=duration(TARGET), met=met, topic="waiting"))
