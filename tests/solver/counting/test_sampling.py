import numpy as np
import pytest

from deminer import (
    BACKEND,
    FLAG,
    HIDDEN,
    BudgetExceeded,
    Game,
    InconsistentPosition,
    InvalidInput,
    Position,
    analyse,
    generate,
    solve_many,
)
from deminer.sampling import sample
from tests.oracles import brute
from tests.oracles.uniformity import assert_uniform

NATIVE = BACKEND == "native"


def assert_fit(masks, position):
    cells = position.cells
    assert (masks.sum(axis=(1, 2)) == position.mines).all()
    assert not masks[:, cells >= 0].any()
    assert (brute.numbers_of(masks)[:, cells >= 0] == cells[cells >= 0]).all()


def scattered(level, share):
    board = generate(level, seed=5)
    shown = ~board.mask & (np.random.default_rng(5).random(board.mask.shape) < share)
    return Position(np.where(shown, board.numbers.view(np.int8), HIDDEN), board.level.mines)


@pytest.mark.parametrize(
    "text",
    [
        "3x2/2\n???\n???",
        "4x3/3\n1???\n????\n???1",  # two components and an interior
        "5x3/4\n?????\n?2?2?\n?????",  # boxes, and a component of two, three or four mines
        "17x1/5\n?1?1???1?1???1?1?",  # three components that compete for the mines
        "4x3/3\n1F??\n??X?\n????",
    ],
)
def test_every_layout_is_equally_likely(text):
    position = Position.parse(text)
    allowed = brute.layouts(position)
    assert_uniform(sample(position, len(allowed) * (2000 if NATIVE else 40), seed=1), allowed)


def test_random_positions_against_brute_force():
    rng = np.random.default_rng(7)
    for seed in range(300 if NATIVE else 40):
        position, _ = brute.random_position(rng, 10)
        allowed = brute.layouts(position)
        masks = sample(position, len(allowed) * (200 if NATIVE else 25), seed=seed)
        if len(allowed) > 8:
            assert_uniform(masks, allowed)
        assert {mask.tobytes() for mask in masks} == {mask.tobytes() for mask in allowed}


@pytest.mark.parametrize(("level", "share"), [("expert", 0.1), ("50x40/500", 0.04)])
def test_the_share_of_mines_on_each_cell_is_its_probability(level, share):
    position, count = scattered(level, share), 10_000 if NATIVE else 150
    masks = sample(position, count, seed=2)
    assert_fit(masks[:300], position)
    chances = np.nan_to_num(analyse(position).probabilities)
    spread = np.sqrt(chances * (1 - chances) / count)
    assert (abs(masks.mean(axis=0) - chances) <= 5 * spread).all()


@pytest.mark.native
def test_a_board_of_a_million_cells():
    position = Game("1000x1000/150000", (500, 500), start="opening", seed=1).position
    assert_fit(sample(position, 2, seed=1), position)


def test_a_seed_repeats_whatever_the_count_and_the_flags():
    position = scattered("beginner", 0.2)
    masks = sample(position, 20, seed=3)
    flagged = Position(np.where(position.cells == HIDDEN, FLAG, position.cells), position.mines)
    assert (masks.dtype, masks.shape) == (bool, (20, 9, 9))
    assert np.array_equal(sample(flagged, 5, seed=3), masks[:5])
    assert not np.array_equal(sample(position, 20, seed=4), masks)
    assert not np.array_equal(sample(position, 20), sample(position, 20))
    assert sample(position, 0).shape == (0, 9, 9)


def test_rollouts_give_the_chance_to_win():
    position = Position.parse("4x2/2\n1???\n????")
    masks, count = brute.layouts(position), 20_000 if NATIVE else 500
    exact = solve_many(masks, (0, 3), position=position, strategy="fast").won.mean()
    games = solve_many(sample(position, count, seed=1), (0, 3), position=position, strategy="fast")
    assert games.won.mean() == pytest.approx(exact, abs=2 / count**0.5)


def test_a_position_past_the_budget_is_refused():
    cells = np.full((15, 15), HIDDEN)
    cells[1::2, 1::2] = 2
    with pytest.raises(BudgetExceeded, match=r"budget of 0\.001"):
        sample(Position(cells, 56), 1, budget=0.001)


@pytest.mark.parametrize("text", ["3x1/1\n?3?", "3x1/2\n?1?"])
def test_a_position_that_nothing_fits(text):
    with pytest.raises(InconsistentPosition):
        sample(Position.parse(text), 0)


@pytest.mark.parametrize(
    "arguments",
    [{"count": -1}, {"count": 2.0}, {"count": 2**63}, {"seed": -1}, {"budget": 0}, {"position": 1}],
)
def test_bad_arguments(arguments):
    with pytest.raises(InvalidInput, match=f"(?i){next(iter(arguments))}"):
        sample(**{"position": Position.parse("2x1/1\n??"), "count": 1} | arguments)
