"""Laws that hold for any board. The formats' round trips are in test_formats.py."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deminer import EXPLODED, FLAG, HIDDEN, Board, Game, Position, analyse
from deminer._kernel.core import analysis as core_analysis
from deminer._kernel.core import generate as core_generate
from deminer._kernel.core import grid as core_grid
from deminer._kernel.core import metrics as core_metrics
from deminer._kernel.core import play as core_play
from deminer._kernel.pure import analysis, generate, grid, metrics, play
from tests.oracles import brute
from tests.oracles import naive_grid as naive


def cells_of(mask):
    return st.tuples(*(st.integers(0, side - 1) for side in mask.shape))


@st.composite
def masks(draw, height, width):
    """With at least one safe cell."""
    mask = np.zeros((draw(st.integers(1, height)), draw(st.integers(1, width))), bool)
    most = mask.size // draw(st.sampled_from([2, 5]))
    for cell in draw(st.lists(cells_of(mask), min_size=most // 2, max_size=most)):
        mask[cell] = True
    return mask


@st.composite
def positions(draw, height, width):
    """True clues but for up to two cells, so that some have no layout."""
    mask = draw(masks(height, width))
    cells = np.full(mask.shape, HIDDEN)
    numbers = brute.numbers_of(mask)
    for cell in draw(st.lists(cells_of(mask), min_size=mask.size // 3, max_size=mask.size)):
        cells[cell] = FLAG if mask[cell] else numbers[cell]
    for cell in draw(st.lists(cells_of(mask), max_size=2)):
        cells[cell] = draw(st.integers(EXPLODED, 3))
    return Position(cells, int(mask.sum()))


@given(masks(6, 9), st.data())
def test_any_moves_match_the_naive_game_and_survive_saving(mask, data):
    game, model = Game(Board(mask)), naive.Game(mask)
    moves = st.tuples(st.sampled_from(["reveal", "flag", "chord"]), cells_of(mask))
    for move, cell in data.draw(st.lists(moves, min_size=5, max_size=40)):
        assert getattr(game, move)(*cell) == getattr(model, move)(*cell)
        for view in (game, Game.from_json(game.to_json()), pickle.loads(pickle.dumps(game))):
            assert (view.cells.tolist(), view.state) == (model.cells.tolist(), model.state())
            assert view.mines_left == mask.sum() - (model.cells == FLAG).sum()
        if game.over:
            break
        game = view


@given(positions(4, 4))
def test_any_small_position_is_analysed_as_brute_force_does(position):
    brute.assert_analysed_right(position)


@given(masks(8, 8), st.data())
def test_turning_a_position_turns_its_probabilities(mask, data):
    cells = np.full(mask.shape, HIDDEN)
    for cell in data.draw(st.lists(cells_of(mask), max_size=12)):
        cells[cell] = HIDDEN if mask[cell] else brute.numbers_of(mask)[cell]
    upright, turned = (analyse(Position(view, mask.sum())) for view in (cells, np.rot90(cells)))
    np.testing.assert_allclose(np.rot90(upright.probabilities), turned.probabilities, atol=1e-12)


@pytest.mark.native
@given(positions(8, 10), st.booleans())
def test_the_back_ends_analyse_alike(position, trust_flags):
    ours, theirs = np.zeros((2, *position.level.shape))
    arguments = position.cells, position.mines, trust_flags, 1.0
    result, expected = core_analysis.analyse(*arguments, ours), analysis.analyse(*arguments, theirs)
    if expected is None:
        assert result is None
    else:
        assert result == (expected[0], pytest.approx(expected[1], abs=1e-9))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-12)


@pytest.mark.native
@given(masks(9, 9), st.data())
def test_the_back_ends_measure_judge_and_play_alike(mask, data):
    click = data.draw(cells_of(mask))
    mask[click] = False
    assert core_metrics.measure(mask) == metrics.measure(mask)
    for logic in ("single", "pairs", "full"):
        verdict = generate.is_no_guess(mask, click, logic)
        assert core_generate.is_no_guess(mask, click, logic) == verdict
    ours, theirs = (back_end.Player(*mask.shape) for back_end in (core_play, play))
    assert ours.trace(mask.view(np.uint8), click) == theirs.trace(mask.view(np.uint8), click)


@pytest.mark.native
@given(masks(3, 70), st.data())
def test_the_back_ends_click_alike(mask, data):
    ours = np.where(mask, ord("M"), ord("E")).astype(np.uint8)
    theirs = ours.copy()
    for click in data.draw(st.lists(cells_of(mask), min_size=1, max_size=4)):
        assert core_grid.update_board(ours, *click) == grid.update_board(theirs, *click)
        assert np.array_equal(ours, theirs)
