import math
import pickle

import numpy as np
import pytest

import deminer
from deminer import (
    EXPLODED,
    HIDDEN,
    InconsistentPosition,
    InvalidInput,
    Position,
    analyse,
    analyse_many,
    generate,
    outcomes,
)
from deminer._kernel.core import analysis as core
from deminer._kernel.pure import analysis as pure
from deminer._solver.consistency import fits, proves
from tests.oracles import brute

nan = math.nan


def scattered(level, share, seed):
    board = generate(level, start="any", seed=seed)
    shown = (np.random.default_rng(seed).random(board.mask.shape) < share) & ~board.mask
    return Position(np.where(shown, board.numbers.view(np.int8), HIDDEN), board.level.mines), board


def lattice(level, seed):
    board = generate(level, start="any", seed=seed)
    mask = board.mask.copy()
    mask[1::2, 1::2] = False
    cells = np.full(mask.shape, HIDDEN)
    cells[1::2, 1::2] = brute.numbers_of(mask)[1::2, 1::2]
    return Position(cells, int(mask.sum())), mask


def test_small_positions_agree_with_brute_force():
    rng = np.random.default_rng(1)
    for _ in range(400):
        brute.assert_analysed_right(brute.random_position(rng)[0])


def test_corrupted_positions_agree_with_brute_force():
    rng = np.random.default_rng(2)
    for _ in range(400):
        position, _ = brute.random_position(rng, 11)
        cell = tuple(rng.integers(position.cells.shape))
        mines = np.clip(position.mines + rng.integers(-1, 2), 0, position.level.cells)
        cells = position.with_cell(cell, rng.integers(EXPLODED, 5)).cells
        brute.assert_analysed_right(Position(cells, mines))


@pytest.mark.native
@pytest.mark.parametrize(
    ("level", "share"),
    [("16x16/40", 0.15), ("12x12/45", 0.4), ("30x16/99", 0.1), ("50x40/400", 0.03)],
)
def test_the_back_ends_agree(level, share):
    for seed in range(6):
        position, _ = scattered(level, share, seed)
        ours, theirs = np.empty((2, *position.level.shape))
        exact, digits = core.analyse(position.cells, position.mines, False, 1.0, ours)
        expected = pure.analyse(position.cells, position.mines, False, 1.0, theirs)
        assert (exact, digits) == (True, pytest.approx(expected[1], abs=1e-9))
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-12)
        assert np.array_equal(ours % 1 == 0, theirs % 1 == 0)


@pytest.mark.parametrize(
    ("mines", "layouts", "expected"),
    [
        (1, 1, [0, nan, 1, nan, 0, 0, 0]),
        (2, 3, [1 / 3, nan, 2 / 3, nan, 1 / 3, 1 / 3, 1 / 3]),
        (4, 1, [1, nan, 0, nan, 1, 1, 1]),
    ],
)
def test_the_mine_count_decides_cells(mines, layouts, expected):
    result = analyse(Position.parse("?1?1???", mines))
    np.testing.assert_allclose(result.probabilities, [expected])
    assert 10**result.log10_layouts == pytest.approx(layouts)
    assert result.safe == [(0, col) for col, chance in enumerate(expected) if chance == 0]


def test_a_mine_count_that_nothing_fits_is_named():
    with pytest.raises(InconsistentPosition, match="mine count of 5") as caught:
        analyse(Position.parse("?1?1???", 5))
    assert caught.value.clues == ()


@pytest.mark.parametrize("text", ["?4?\n???\n111", "0?\n?3", "?8?", "11\n11", "?1?\n?3?\n000"])
def test_clues_that_conflict_are_named(text):
    position = Position.parse(text, 2)
    with pytest.raises(InconsistentPosition, match=r"the \d at \(\d, \d\)") as caught:
        analyse(position)
    assert not fits(position, caught.value.clues)
    assert pickle.loads(pickle.dumps(caught.value)).clues == caught.value.clues


def test_counts_beyond_a_double():
    cells = np.full((60, 60), HIDDEN)
    cells[10, 10], cells[10, 12] = 2, 3
    result = analyse(Position(cells, 720))
    assert int(result.log10_layouts) + 1 == 780
    chances = result.probabilities[[10, 10, 10, 0], [9, 11, 13, 0]]
    assert chances == pytest.approx([0.170146498726, 0.38308916879, 0.370146498726, 0.199762696654])
    assert np.nansum(result.probabilities) == pytest.approx(720)
    assert result.safe == result.certain_mines == []


def test_a_chance_too_small_for_a_double_is_not_certainty():
    # Along this strip, either every fourth cell is a mine or else the cells between them are.
    # In the first case each leaves a choice of two, so that case is 2^1100 times as likely.
    pairs = 1100
    cells = np.full((2, 4 * pairs + 1), EXPLODED)
    cells[0, ::2] = cells[1, 2::4] = HIDDEN
    cells[0, 1::2] = 1 + brute.numbers_of(cells == EXPLODED)[0, 1::2]
    cells = np.vstack([cells, np.full(cells.shape[1], EXPLODED)])
    cells[2, 0] = HIDDEN
    result = analyse(Position(cells, int((cells == EXPLODED).sum()) + pairs + 1))
    assert result.exact
    assert result.safe == result.certain_mines == []
    assert 0 < result.probabilities[0, 0] < 1e-299


def test_a_lattice_of_clues():
    text = "\n".join(["?" * 11, "?2" * 5 + "?"] * 5 + ["?" * 11])
    result = analyse(Position.parse(text, 24))
    assert 10**result.log10_layouts == pytest.approx(204844672368)
    chances = result.probabilities[[0, 2, 4, 4], [0, 2, 4, 5]]
    expected = [0.252741018819, 0.233580448624, 0.259670331794, 0.240329668206]
    assert chances == pytest.approx(expected, abs=1e-9)


def test_flags_are_opinions_unless_trusted():
    for text in ("?1F\n?1?", "F1F\n?1?"):
        chances = analyse(Position.parse(text, 1)).probabilities
        np.testing.assert_allclose(chances, [[0.25, nan, 0.25]] * 2)
    trusted = analyse(Position.parse("?1F\n?1?", 1), trust_flags=True)
    assert (trusted.safe, trusted.certain_mines) == ([(0, 0), (1, 0), (1, 2)], [(0, 2)])
    with pytest.raises(InconsistentPosition, match="flags"):
        analyse(Position.parse("F1F\n?1?", 1), trust_flags=True)


def test_past_the_budget_the_answer_is_a_sound_estimate():
    position, mask = lattice("21x21/110", seed=3)
    result = analyse(position, budget=1e-4)
    assert not result.exact
    assert result.safe
    assert not any(mask[cell] for cell in result.safe)
    assert all(mask[cell] for cell in result.certain_mines)
    assert np.nansum(result.probabilities) == pytest.approx(position.mines, abs=0.5)
    assert analyse(Position.parse("?1", 1)).exact


@pytest.mark.native
def test_an_estimate_is_near_the_truth():
    position, _ = lattice("17x17/80", seed=1)
    estimate, truth = analyse(position, budget=1e-4), analyse(position)
    assert (estimate.exact, truth.exact) == (False, True)
    flat_error = np.nanmean(abs(np.nanmean(truth.probabilities) - truth.probabilities))
    assert np.nanmean(abs(estimate.probabilities - truth.probabilities)) < flat_error / 3
    assert estimate.log10_layouts == pytest.approx(truth.log10_layouts, rel=0.15)


def test_outcomes_agree_with_brute_force():
    rng = np.random.default_rng(3)
    for _ in range(150 if deminer.BACKEND == "native" else 25):
        position, _ = brute.random_position(rng)
        masks = brute.layouts(position)
        shown = np.where(masks, 9, brute.numbers_of(masks))
        for row, col in np.ndindex(position.level.shape):
            expected = np.bincount(shown[:, row, col], minlength=10) / len(masks)
            np.testing.assert_allclose(outcomes(position, (row, col)), expected, rtol=0, atol=1e-12)


def test_outcomes_on_a_large_board():
    position, _ = scattered("50x40/400", 0.03, seed=1)
    layouts = analyse(position).log10_layouts
    cell = next(tuple(cell) for cell in np.argwhere(analyse(position).probabilities > 0.3))
    chances = outcomes(position, cell)
    assert chances.sum() == pytest.approx(1)
    likeliest = chances[:9].argmax()
    after = analyse(position.with_cell(cell, likeliest)).log10_layouts
    assert chances[likeliest] == pytest.approx(10 ** (after - layouts))


def test_outcomes_can_be_counted_one_number_at_a_time(monkeypatch):
    position = Position.parse("1???\n?2??\n????", 3)
    expected = outcomes(position, (1, 2))
    monkeypatch.setattr(
        deminer._kernel.backend.analysis, "count_outcomes", lambda *arguments: False
    )
    np.testing.assert_allclose(outcomes(position, (1, 2)), expected, rtol=0, atol=1e-12)


@pytest.mark.native
def test_outcomes_are_exact_or_refused():
    with pytest.raises(deminer.BudgetExceeded):
        outcomes(lattice("41x41/420", seed=1)[0], (20, 20))


def test_some_clues_alone():
    position = Position.parse("???\n121\n000", 2)
    assert proves(position, [(1, 0), (1, 1)], (0, 2))
    assert not proves(position, [(1, 1)], (0, 2))
    assert proves(position, [(1, 0)], (0, 2), count=True)
    assert not proves(position, [], (0, 2))


@pytest.mark.parametrize("threads", [1, 3])
def test_a_stack_is_analysed_as_each_position_is(threads):
    positions = [scattered(f"9x7/{8 + seed % 5}", 0.3, seed)[0] for seed in range(30)]
    stack = np.stack([position.cells for position in positions])
    result = analyse_many(stack, [position.mines for position in positions], threads=threads)
    assert result.exact.all()
    expected = [analyse(position).probabilities for position in positions]
    np.testing.assert_array_equal(result.probabilities, expected)


def test_a_stack_names_its_impossible_position():
    with pytest.raises(InconsistentPosition, match="position 2: "):
        analyse_many([[[1, -1]], [[-1, 1]], [[2, -1]]], 1)
    assert analyse_many(np.empty((0, 3, 3)), 1).probabilities.shape == (0, 3, 3)


@pytest.mark.parametrize("mines", [-1, 3, [1, 1], [1.5], [[1]], "1", [2**70]])
def test_a_stack_refuses_bad_mine_counts(mines):
    with pytest.raises(InvalidInput, match="mines"):
        analyse_many([[[1, -1]]], mines)


@pytest.mark.parametrize("budget", [0, -1, nan, "1", None])
def test_bad_budgets(budget):
    with pytest.raises(InvalidInput, match="budget"):
        analyse(Position.parse("?1", 1), budget=budget)


def test_what_cannot_be_analysed():
    with pytest.raises(InvalidInput, match="Position"):
        analyse(generate("beginner"))
    with pytest.raises(InvalidInput, match="1,000,000"):
        analyse(Position(np.full((1001, 1000), HIDDEN, np.int8), 1))


def test_american_spellings():
    assert (deminer.analyze, deminer.analyze_many) == (analyse, analyse_many)
