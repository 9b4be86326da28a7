"""The shipped networks, as the core plays them."""

import json
from dataclasses import replace

import numpy as np
import pytest

from deminer import InvalidInput, Position, evaluate, generate, simulate
from deminer._solver.effort import EFFORTS, make_player, read_networks
from deminer._solver.evaluation._alike import images
from tests.solver.guessing.positions import stuck_in_play

native = pytest.mark.native
STRONG = EFFORTS["strong"]
LEVELS = ["expert", "9x9/20", "70x1/6", "2x40/14", "33x21/140"]


def test_the_weights_say_how_they_were_made():
    record = json.loads(str(read_networks()["record"]))
    assert record["games_played"] == record["plan"]["stages"] * record["plan"]["games"]
    assert [len(commit) >= 7 and int(commit, 16) > 0 for commit in record["commits"]] == [True]


def test_weights_of_another_version_are_refused(tmp_path):
    np.savez(tmp_path / "old.npz", **read_networks() | {"version": 1})
    with pytest.raises(InvalidInput, match="version 1"):
        read_networks(tmp_path / "old.npz")


@native
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("value.embedding", lambda array: array[1:]),
        ("value.hidden1", lambda array: array.astype(np.float64)),
        ("policy.board", lambda array: array * np.float32("nan")),
        ("policy.output", lambda _: None),
        ("policy.hidden", lambda array: np.full_like(array, -128)),
    ],
)
def test_arrays_that_do_not_fit_are_refused(name, change):
    from deminer._kernel.core.weights import Weights

    arrays = read_networks()
    with pytest.raises(InvalidInput, match=name):
        Weights(arrays | {name: change(arrays[name])})


@native
@pytest.mark.parametrize("level", LEVELS)
def test_a_position_is_worth_the_same_every_way_up(level):
    for position in stuck_in_play(level, 8):
        values = [
            make_player(cells.shape, STRONG).leaf_value(cells.copy(), position.mines)
            for cells in images(position.cells)
        ]
        assert values == pytest.approx([values[0]] * 8, rel=1e-4)


def appraisals(level, games):
    """The safest cell's value, by the whole board and then by the cells near it."""
    for position in stuck_in_play(level, games):
        question = position.cells, position.mines
        cell = make_player(position.shape, None).guess(*question)[0]
        yield [
            make_player(position.shape, effort).appraise(*question, cell)
            for effort in (STRONG, replace(STRONG, large_frontier=0))
        ]


@native
def test_a_focus_that_covers_the_board_changes_nothing():
    whole, near = np.transpose(list(appraisals("9x9/20", 10)))
    assert near == pytest.approx(whole)


@native
def test_the_cells_near_a_guess_tell_most_of_its_value():
    whole, near = np.transpose(list(appraisals("50x40/380", 15)))
    assert 0 < np.median(abs(near / whole - 1)) < 0.05


@native
def test_a_large_frontier_is_searched_to_its_last_row():
    board = generate("120x120/2900", seed=3)
    rows, cols = np.indices(board.mask.shape)
    shown = (rows % 6 == 2) & (cols % 6 == 2) & ~board.mask & (board.numbers > 0)
    evaluation = evaluate(Position(np.where(shown, board.numbers.astype(int), -1), 2900), effort=3)
    wins, risks = (
        each[-20:] for each in (evaluation.win_chances, evaluation.analysis.probabilities)
    )
    safest = risks < np.nanmin(risks) + 1e-9
    assert len(np.unique((wins[safest] / wins[safest].max()).round(6))) > 1


@native
@pytest.mark.parametrize(("level", "games"), [("60x60/250", 4000), ("100x100/1000", 1500)])
def test_strong_keeps_up_with_fast_on_large_sparse_boards(level, games):
    fast, strong = (
        simulate(level, games, strategy=name, seed=1).wins for name in ("fast", "strong")
    )
    assert strong >= fast - 0.002 * games
