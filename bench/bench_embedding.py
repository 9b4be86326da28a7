"""A safest-cell bot in compiled code, beside the core's own."""

import runpy
import shutil
import tempfile
from pathlib import Path

from bench.races import Peer, Race, Work, timed
from deminer import simulate
from tests import ROOT
from tests.apps.capi.test_compiled import build

GAMES = 5000


def in_cython() -> Work:
    with tempfile.TemporaryDirectory() as folder:
        bot = build(Path(shutil.copy(ROOT / "examples/cython_bot.pyx", folder)))
    return Work(lambda: bot.play(16, 30, 99, GAMES, 1), GAMES)


def in_numba() -> Work:
    play = runpy.run_path(str(ROOT / "examples/numba_bot.py"))["play"]
    return Work(lambda: play(16, 30, 99, GAMES, 1), GAMES)


def in_the_core() -> Work:
    return Work(lambda: simulate("expert", GAMES, strategy="fast", seed=1, threads=1), GAMES)


FAST = [Peer("`fast`", "deminer", in_the_core, target=0.5)]

bench_compiled_bots = timed(
    Race("An expert game by a bot in Cython", core=in_cython, peers=FAST, topic="bots"),
    Race("An expert game by a bot in numba", core=in_numba, peers=FAST, topic="bots"),
)
