"""A thread's spare solvers save time, and change nothing else."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numpy as np
import pytest

import deminer as dm
from deminer import Position, analyse, best_move
from deminer._kernel import backend, interrupt
from deminer._solver.strategy import move_from
from tests import hard

pytestmark = pytest.mark.native

SMALL = Position.parse("5x3/2\n01???\n0112?\n0001?")


def spare_for(position):
    return backend.spare.take_spare("analysis", *position.shape)


def test_a_spare_belongs_to_one_thread_and_to_one_call_at_a_time():
    analyse(SMALL)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(spare_for, SMALL).result() is None
    assert spare_for(SMALL) is not None
    assert spare_for(SMALL) is None


@pytest.fixture(scope="module")
def costly():
    position, _ = hard.lattice("60x60/720", seed=1)
    return position


def test_no_large_memory_is_kept(costly):
    for position in (Position(np.full((200, 200), dm.HIDDEN), 9), costly):
        analyse(position)
        assert spare_for(position) is None


def test_a_solver_that_was_stopped_halfway_is_dropped(costly, monkeypatch):
    def stop():
        raise KeyboardInterrupt

    analyse(Position(np.full(costly.shape, dm.HIDDEN), 9))
    monkeypatch.setattr(interrupt, "poll", stop)
    with pytest.raises(KeyboardInterrupt):
        analyse(costly)
    assert spare_for(costly) is None


def test_a_budget_holds_for_its_own_call_alone():
    position, _ = hard.scattered("30x16/130", 0.35, seed=1)
    untouched = Position(np.full(position.shape, dm.HIDDEN), 9)
    analyse(untouched, budget=1e-9)
    assert analyse(position).exact
    analyse(untouched)
    assert not analyse(position, budget=1e-9).exact


@pytest.mark.parametrize("strategy", ["fast", "strong"])
def test_a_move_is_that_of_a_new_solver_whatever_came_before(strategy):
    positions = [
        Position(np.where((cells < 0) & (np.arange(cells.shape[1]) == 2), dm.FLAG, cells), 12)
        for level in ("9x6/12", "6x9/12")
        for cells in dm.play_positions(level, 25, guesses_only=False, seed=1).cells
    ]
    reasons = set()
    for index in np.random.default_rng(1).permutation(len(positions)):
        move = best_move(positions[index], strategy=strategy)
        assert astuple(move) == astuple(move_from(analyse(positions[index]), strategy, "safe"))
        reasons.add(move.reason)
    assert reasons >= {"safe", "safest" if strategy == "fast" else "lookahead"}
