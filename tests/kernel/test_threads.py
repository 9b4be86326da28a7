"""Many threads in the library at once."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

import deminer as dm
from deminer import Game, GameOver
from deminer._apps.cli._output import plain

NATIVE = dm.BACKEND == "native"


@pytest.fixture(autouse=True)
def _switch_often():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def use_everything(seed):
    level = "expert" if NATIVE else "beginner"
    board = dm.generate(level, (0, 0), start="opening", seed=seed)
    position = Game(board).position
    return plain(
        [
            board.metrics(),
            dm.count_neighbours(board.mask),
            dm.update_board(np.where(board.mask, b"M", b"E"), (0, 0)),
            dm.generate(level, no_guess=True, seed=seed),
            dm.analyse(position).probabilities,
            dm.outcomes(position, (8, 8)),
            dm.sample(position, 2, seed=seed),
            dm.hint(position),
            dm.solve(board, strategy="best" if NATIVE else "fast"),
            dm.simulate(level, 4, seed=seed, threads=2, record=True).won,
            dm.loads(dm.dumps(board, "npz")),
        ]
    )


def test_many_threads_get_the_answers_that_one_gets():
    seeds = range(8 if NATIVE else 3)
    with ThreadPoolExecutor(16) as pool:
        together = list(pool.map(use_everything, [*seeds] * 3))
    assert together == [use_everything(seed) for seed in seeds] * 3


@pytest.mark.parametrize("seed", range(6))
def test_a_game_that_threads_fight_over_stays_a_game(seed):
    game, start = Game("30x30/40", seed=seed), threading.Barrier(4)

    def meddle(number):
        cells = np.random.default_rng([seed, number]).integers(30, size=(200, 2)).tolist()
        start.wait()
        with suppress(GameOver):
            for turn, cell in enumerate(cells):
                if game.board is None or not game.board.mask[*cell]:
                    (game.reveal, game.flag, game.chord)[(turn + number) % 3](*cell)
                if turn % 20 == 0:
                    Game.from_json(game.to_json())  # It refuses cells that the mines do not fit.

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(meddle, range(4)))
    rebuilt = Game.from_position(game.position, game.board)
    assert (game.state, game.mines_left) == (rebuilt.state, rebuilt.mines_left)


def test_a_thread_that_cannot_start_is_a_memory_error(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    with pytest.raises(MemoryError, match="threads"):
        dm.simulate("beginner", 100, threads=2)
