import math
import pickle

import numpy as np
import pytest

import deminer
from deminer import (
    EXPLODED,
    FLAG,
    HIDDEN,
    InconsistentPosition,
    InvalidInput,
    Position,
    analyse,
    analyse_many,
)
from deminer._kernel.core import analysis as core
from deminer._kernel.pure import analysis as pure
from deminer._solver.consistency import fits
from deminer._solver.totals import mine_bound
from tests.oracles import brute
from tests.solver.counting.test_analysis import lattice, scattered


def fragment(grid, cut=()):
    return Position(Position.parse(grid.replace(" ", "\n"), 0).cells, "unknown", cut=cut)


def assert_analysed_right(position, density):
    masks = brute.fragment_layouts(position)
    if len(masks) == 0:
        with pytest.raises(InconsistentPosition) as caught:
            analyse(position, density=density)
        assert len(brute.fragment_layouts(position, caught.value.clues)) == 0
        assert not fits(position, caught.value.clues)
        return
    result = analyse(position, density=density)
    seen = masks[:, 1:-1, 1:-1]
    chances = np.average(seen, 0, weights=(density / (1 - density)) ** masks.sum((1, 2)))
    covered = (position.cells == HIDDEN) | (position.cells == FLAG)
    expected = np.where(covered, chances, math.nan)
    np.testing.assert_allclose(result.probabilities, expected, rtol=0, atol=1e-12)
    assert (result.exact, result.density) == (True, density)
    assert result.log10_layouts == pytest.approx(math.log10(len(masks)), abs=1e-9)
    assert result.safe == [tuple(cell) for cell in np.argwhere(covered & ~seen.any(0))]
    assert result.certain_mines == [tuple(cell) for cell in np.argwhere(covered & seen.all(0))]


def test_fragments_agree_with_brute_force():
    rng = np.random.default_rng(1)
    for _ in range(300):
        assert_analysed_right(brute.random_fragment(rng), rng.uniform(0.02, 0.9))


def test_corrupted_fragments_agree_with_brute_force():
    rng = np.random.default_rng(2)
    for _ in range(300):
        position = brute.random_fragment(rng, 12)
        cell = tuple(rng.integers(position.shape))
        assert_analysed_right(position.with_cell(cell, rng.integers(EXPLODED, 5)), 0.2)


def test_what_is_certain_under_every_total():
    result = analyse(fragment("1?1?? ??2?? 0???1"))
    assert result.safe == [(0, 3), (1, 0), (1, 1), (1, 3), (2, 1)]
    assert result.certain_mines == [(0, 1)]
    assert 10**result.log10_layouts == pytest.approx(4)
    assert result.density == result.probabilities[0, 4] == 99 / 480
    assert repr(result) == "<Analysis of 5x3/? at 20.6%: 5 safe, 1 certain mines, exact>"


def test_a_cut_side_is_no_wall():
    assert analyse(fragment("???? 1111 0000")).safe == [(0, 1), (0, 2)]
    result = analyse(fragment("???? 1111 0000", "left,right"))
    assert result.safe == result.certain_mines == []


@pytest.mark.parametrize(("cut", "most"), [("none", 0), ("left", 1), ("left,top", 3), ("all", 8)])
def test_a_corner_lies_only_between_two_cut_sides(cut, most):
    assert fits(Position([[most]], None, cut), [(0, 0)])
    assert most == 8 or not fits(Position([[most + 1]], None, cut), [(0, 0)])


def test_what_a_crop_proves_is_true_of_the_board():
    proved = 0
    for seed in range(20):
        position, board = scattered("16x16/50", 0.55, seed)
        result = analyse(Position(position.cells[3:12, :9], None, "top,right,bottom"))
        certain = result.probabilities % 1 == 0
        assert np.array_equal(result.probabilities[certain], board.mask[3:12, :9][certain])
        proved += certain.sum()
    assert proved > 200


@pytest.mark.native
@pytest.mark.parametrize(("level", "share"), [("12x12/45", 0.4), ("50x40/400", 0.03)])
def test_the_back_ends_agree(level, share):
    for seed in range(5):
        cells = scattered(level, share, seed)[0].cells
        ours, theirs = np.empty((2, *cells.shape))
        exact, digits = core.analyse_fragment(cells, ("top",), 0.15, False, 1.0, ours)
        expected = pure.analyse_fragment(cells, ("top",), 0.15, False, 1.0, theirs)
        assert (exact, digits) == (True, pytest.approx(expected[1], abs=1e-9))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-12)
        assert np.array_equal(ours % 1 == 0, theirs % 1 == 0)


@pytest.mark.parametrize("density", [5e-324, 1e-200, 1 - 1e-16])
def test_no_density_makes_a_cell_certain(density):
    result = analyse(fragment("??????? ?3?3?3? ???????", "top"), density=density)
    assert result.safe == result.certain_mines == []
    assert np.nansum(result.probabilities[:, :3]) == pytest.approx(3)


def test_past_the_budget_only_the_large_component_is_estimated():
    position, mask = lattice("15x15/55", seed=3)
    cells = np.hstack([position.cells, np.full((15, 4), HIDDEN)])
    cells[10, 17] = 3
    result = analyse(Position(cells, None), budget=1e-4, density=0.25)
    assert not result.exact
    assert result.safe
    assert not any(mask[cell] for cell in result.safe)
    assert all(mask[cell] for cell in result.certain_mines)
    assert result.probabilities[9, 17] == pytest.approx(3 / 8, abs=1e-12)
    assert np.nansum(result.probabilities[:, :15]) == pytest.approx(position.mines, rel=0.1)


@pytest.mark.native
def test_an_estimate_is_near_the_truth():
    position = Position(lattice("17x17/80", seed=1)[0].cells, None)
    estimate, truth = analyse(position, budget=1e-4), analyse(position)
    assert (estimate.exact, truth.exact) == (False, True)
    flat_error = np.nanmean(abs(np.nanmean(truth.probabilities) - truth.probabilities))
    assert np.nanmean(abs(estimate.probabilities - truth.probabilities)) < flat_error / 3
    assert estimate.log10_layouts == pytest.approx(truth.log10_layouts, rel=0.15)


def test_flags_can_be_trusted():
    assert analyse(fragment("F1?", "top")).safe == []
    assert analyse(fragment("F1?", "top"), trust_flags=True).safe == [(0, 2)]
    with pytest.raises(InconsistentPosition, match=r"the 1 at \(0, 1\) cannot be met, with the fl"):
        analyse(fragment("F1F", "top,left"), trust_flags=True)


@pytest.mark.parametrize("density", [0, 1, 0.0, 1.0, 20, -0.1, math.nan, "0.2", True])
def test_bad_densities(density):
    with pytest.raises(InvalidInput, match="density must be"):
        analyse(fragment("1?"), density=density)


def test_a_total_leaves_no_room_for_a_density():
    assert analyse(Position.parse("1?", 1)).density is None
    with pytest.raises(InvalidInput, match="no total"):
        analyse(Position.parse("1?", 1), density=0.2)


@pytest.mark.parametrize("cut", ["none", "left"])
@pytest.mark.parametrize(
    "call",
    [
        deminer.best_move,
        lambda position: deminer.sample(position, 1),
        lambda position: deminer.outcomes(position, (0, 1)),
        lambda position: deminer.solve_many([[[0, 1, 0]]], position=position),
        lambda position: analyse_many([position.cells], position.mines),
        lambda position: deminer.Game.from_position(position, [[0, 1, 0]]),
        deminer.evaluate,
    ],
)
def test_what_needs_a_total_says_so(call, cut):
    with pytest.raises(InvalidInput, match=r"needs .* totals? of mines"):
        call(fragment("1??", cut))


def test_an_analysis_is_pickled_with_its_density():
    result = analyse(fragment("1??", "top"), density=0.1)
    assert pickle.loads(pickle.dumps(result)).density == 0.1


def lattice_of_threes(mines):
    return Position.parse("\n".join(["?" * 13, "?3" * 6 + "?"] * 6 + ["?" * 13]), mines)


@pytest.mark.parametrize(("mines", "limit"), [(30, "need at least"), (80, "allow at most")])
def test_a_total_out_of_an_estimate_s_reach_is_refused(mines, limit):
    with pytest.raises(InconsistentPosition, match=f"mine count of {mines} .* {limit}"):
        analyse(lattice_of_threes(mines), budget=1e-6)


@pytest.mark.native
def test_a_stack_refuses_such_a_total():
    with pytest.raises(InconsistentPosition, match=r"position 0: .* need at least"):
        analyse_many([lattice("41x41/560", seed=1)[0].cells], 280)


def test_an_estimate_that_misses_a_total_that_may_be_right_says_so(monkeypatch):
    assert analyse(lattice_of_threes(50), budget=1e-6).meets_total
    monkeypatch.setattr("deminer._solver.analysis.mine_bound", lambda *arguments, most: 0)
    with pytest.warns(RuntimeWarning, match="cannot meet both the clues and the total of 30"):
        result = analyse(lattice_of_threes(30), budget=1e-6)
    assert not result.meets_total
    assert "missing the total" in repr(result)


def test_the_bounds_hold_and_are_nearly_always_reached():
    rng, reached = np.random.default_rng(3), 0
    for _ in range(10):
        position = Position(brute.random_position(rng)[0].cells, None)
        totals, cells = brute.fragment_layouts(position).sum((1, 2)), position.cells
        low, high = (mine_bound(cells, cells == EXPLODED, cells < 0, most=m) for m in (False, True))
        assert low <= totals.min() <= totals.max() <= high
        reached += (low, high) == (totals.min(), totals.max())
    assert reached >= 9
