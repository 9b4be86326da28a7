import hashlib
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deminer import Board, InvalidInput, Level
from deminer._boards import generation
from deminer._boards.generation import RADIUS, Recipe, generate, generate_many
from deminer._kernel.pure import generate as pure
from tests.oracles.uniformity import around, assert_uniform, layouts


def test_a_golden_board():
    assert str(generate("7x3/5", seed=1)).splitlines() == [
        "7x3/5 at 1,3",
        ".......",
        ".*.....",
        ".*..***",
    ]


@pytest.mark.parametrize(
    ("level", "click", "start", "seed", "index", "digest"),
    [
        ("expert", (0, 0), "safe", 0, 0, "bdc5a0fc8d116468"),
        ("expert", (3, 3), "opening", 2**64 - 1, 2**64 - 10, "938f0fc1bbbeed7b"),
        ("beginner", (8, 8), "opening", 7, 2**32, "c1a8a344f806f7fd"),
        ("intermediate", None, "any", 2**53, 5, "8c70f60411f0c275"),
    ],
)
def test_golden_batches(level, click, start, seed, index, digest):
    masks = generate_many(level, 10, click, start=start, seed=seed, index=index)
    assert hashlib.sha256(masks).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("level", "click", "start"),
    [
        ("3x3/3", (1, 1), "any"),
        ("3x3/3", (0, 1), "safe"),
        ("3x3/6", (2, 2), "safe"),
        ("4x4/3", (1, 1), "opening"),
        ("4x4/2", (3, 3), "opening"),
        ("5x3/3", (2, 2), "opening"),
        ("1x9/2", (6, 0), "opening"),
    ],
)
def test_every_allowed_layout_is_equally_likely(level, click, start):
    free = {"any": (), "safe": {click}, "opening": around(click)}[start]
    allowed = list(layouts(Level.parse(level), free))
    assert_uniform(generate_many(level, 60 * len(allowed), click, start=start, seed=3), allowed)


def test_consecutive_seeds_are_uniform_too():
    masks = [generate("3x2/2", start="any", seed=seed).mask for seed in range(900)]
    assert_uniform(masks, layouts(Level(3, 2, 2)))


@pytest.mark.parametrize("start", ["safe", "opening"])
def test_a_full_board_spares_exactly_the_promised_cells(start):
    for shape in np.ndindex(4, 4):
        height, width = shape[0] + 1, shape[1] + 1
        cells = set(np.ndindex(height, width))
        for click in cells:
            free = cells & around(click) if start == "opening" else {click}
            board = generate(Level(width, height, len(cells - free)), click, start=start)
            assert set(map(tuple, board.coordinates)) == cells - free


@pytest.mark.native
@given(st.data(), st.integers(4, 40), st.integers(3, 40), st.sampled_from(sorted(RADIUS)))
def test_the_back_ends_agree(data, height, width, start):
    mines = data.draw(st.integers(0, height * width - 9))
    click = data.draw(st.tuples(st.integers(0, height - 1), st.integers(0, width - 1)))
    seed, index = data.draw(st.tuples(*[st.integers(0, 2**64 - 1)] * 2))
    board = generate(Level(width, height, mines), click, start=start, seed=seed, index=index)
    deal = pure.BoardSpec(height, width, mines, click, RADIUS[start], seed)
    assert board == Board(pure.draw(deal, index, 0))
    assert board.level.mines == mines


@pytest.mark.native
def test_the_back_ends_agree_where_draws_are_rejected():
    deal = pure.BoardSpec(2000, 3000, 70_000, (1000, 1500), 0, 9)
    assert generate("3000x2000/70000", seed=9) == Board(pure.draw(deal, 0, 0))


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_holds_the_boards_of_consecutive_indices(threads, monkeypatch):
    monkeypatch.setattr(generation, "_CELLS_PER_PART", 200)
    masks = generate_many("beginner", 25, seed=4, index=10, threads=threads)
    assert (masks.dtype, masks.shape) == (bool, (25, 9, 9))
    assert list(map(Board, masks)) == [generate("beginner", seed=4, index=k) for k in range(10, 35)]


def test_an_empty_batch():
    assert generate_many("expert", 0).shape == (0, 16, 30)


def test_a_board_keeps_the_click_that_its_promise_rests_on():
    assert generate("expert").first_click == (8, 15)
    assert generate("expert", [2, np.int8(3)], start="opening").first_click == (2, 3)
    assert generate("expert", (2, 3), start="any").first_click is None
    assert generate("2x2/4", start="any").mask.all()


def test_no_seed_means_a_fresh_one_that_javascript_can_read():
    seeds = {Recipe.of("expert").seed for _ in range(20)}
    assert len(seeds) == 20
    assert max(seeds) < 2**53


def test_a_recipe_waits_for_the_click_to_judge_the_fit():
    recipe = pickle.loads(pickle.dumps(Recipe.of("4x4/12", start="opening", seed=1)))
    assert recipe.at((3, 0)).board() == generate("4x4/12", (3, 0), start="opening")
    for refused in (recipe.board, lambda: recipe.masks(0), lambda: recipe.at((1, 1))):
        with pytest.raises(InvalidInput, match="only 7 cells"):
            refused()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"level": "4x4/8", "first_click": (1, 1), "start": "opening"}, "only 7 cells lie"),
        ({"level": "4x4/13", "first_click": (0, 0), "start": "opening"}, "only 12 cells lie"),
        ({"level": "2x2/4"}, "only 3 cells lie outside the first click"),
        ({"level": "20000x20000/1"}, "past the limit"),
        ({"level": "2000x2000/1", "no_guess": True}, "past the limit"),
        ({"first_click": (-1, 0)}, "outside the board"),
        ({"first_click": (0, 9)}, "outside the board"),
        ({"start": "corner"}, "'corner'"),
        ({"start": "safe", "no_guess": True}, "opening"),
        ({"start": "any", "no_guess": True}, "opening"),
        ({"no_guess": "no"}, "'no'"),
        ({"method": "repair"}, "no-guess boards only"),
        ({"logic": "single"}, "no-guess boards only"),
        ({"method": "best", "no_guess": True}, "'best'"),
        ({"logic": "triples", "no_guess": True}, "'triples'"),
        ({"seed": -1}, "seed"),
        ({"seed": 2**64}, "seed"),
        ({"seed": 1.5}, "1.5"),
        ({"index": -1}, "index"),
        ({"index": 2**64}, "index"),
        ({"bbbv": 5}, "pair"),
        ({"bbbv": (9, 3)}, "at least 9"),
    ],
)
def test_bad_arguments_are_refused(arguments, cause):
    arguments = {"level": "beginner", **arguments}
    with pytest.raises(InvalidInput, match=cause):
        generate(**arguments)
    with pytest.raises(InvalidInput, match=cause):
        generate_many(count=2, **arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        {"count": -1},
        {"count": 10**30},
        {"count": 2, "index": 2**64 - 1},
        {"count": 1, "threads": 0},
    ],
)
def test_bad_batches_are_refused(arguments):
    with pytest.raises(InvalidInput):
        generate_many("beginner", **arguments)
