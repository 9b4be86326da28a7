"""Every instruction set gives the same bits. Run as a module, this prints what one gives."""

import os
import subprocess
import sys
import zlib

import numpy as np
import pytest

from deminer import HIDDEN, Position, analyse, generate, simulate
from deminer._solver.effort import EFFORTS, make_player

pytestmark = pytest.mark.native

LEVELS = ["expert", "16x30/99", "9x9/10", "3x40/14", "45x37/280"]


def answers_on(level):
    for strategy in ("fast", "strong"):
        played = simulate(level, 30, strategy=strategy, seed=3, threads=1, record=True)
        yield played.guess_counts
    for index in range(4):
        board = generate(level, seed=3, index=index)
        is_open = ~board.mask & (np.random.default_rng(index).random(board.mask.shape) < 0.8)
        cells = np.where(is_open, board.numbers.astype(np.int8), np.int8(HIDDEN))
        yield analyse(Position(cells, board.level.mines)).probabilities
        player = make_player(cells.shape, EFFORTS["strong"])
        yield np.array([player.leaf_value(cells, board.level.mines)], float)


def digests():
    return [zlib.crc32(each.tobytes()) for level in LEVELS for each in answers_on(level)]


def run_with(instructions):
    return subprocess.run(
        [sys.executable, "-m", __name__],
        env=os.environ | {"DEMINER_SIMD": instructions},
        capture_output=True,
        text=True,
    )


def test_every_instruction_set_gives_the_same_answers():
    from deminer._kernel.core.simd.dispatch import AVAILABLE, CHOSEN

    assert AVAILABLE[-1] == "plain"
    expected = digests()
    for other in set(AVAILABLE) - {CHOSEN}:
        done = run_with(other)
        assert done.stdout == f"{other} {expected}\n", done.stderr


def test_an_unknown_instruction_set_is_refused():
    assert "DEMINER_SIMD must be one of (" in run_with("mmx").stderr


if __name__ == "__main__":
    from deminer._kernel.core.simd.dispatch import CHOSEN

    print(CHOSEN, digests())
