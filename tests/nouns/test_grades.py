import hashlib
import json
import pickle
from dataclasses import astuple

import numpy as np
import pytest

from deminer import Board, Game, GenerationFailed, InvalidInput, Level
from deminer._boards import generation
from deminer._boards.generation import generate, generate_many, is_no_guess
from deminer._kernel.difficulty import DEMANDS, LOGIC_NEEDED
from deminer._kernel.pure import generate as pure
from deminer.metrics import Grade, bbbv, grade
from tests import DATA
from tests.oracles.naive_grade import naive_grade

DIFFICULTIES = ("easy", "medium", "hard", "evil")


def test_grades_follow_their_definition():
    seen = set()
    for mask in generate_many("5x4/5", 150, (0, 0), start="opening", seed=3):
        found = grade(mask, (0, 0))
        assert astuple(found) == naive_grade(mask, (0, 0))
        seen.add(found.logic)
    assert seen == {None, "single", "pairs", "full"}


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_a_board_has_its_difficulty_by_the_definition(difficulty):
    board = generate("6x5/8", (0, 0), no_guess=True, difficulty=difficulty, seed=69)
    logic, _, full_steps = found = naive_grade(board.mask, (0, 0))
    assert logic == LOGIC_NEEDED[difficulty]
    assert full_steps in {"hard": (1, 2), "evil": range(3, 30)}.get(difficulty, [0])
    assert grade(board) == Grade(*found)
    assert grade(board).difficulty == difficulty
    assert board.level == Level(6, 5, 8)
    assert not board.mask[:2, :2].any()


def test_the_logic_is_the_easiest_that_clears_the_board_whichever_way_it_lies():
    for mask in generate_many("9x7/12", 40, (3, 4), start="opening", seed=1):
        clearing = (one for one in ("single", "pairs", "full") if is_no_guess(mask, logic=one))
        assert grade(mask).logic == next(clearing, None)
        assert grade(mask) == grade(mask.T) == grade(mask[::-1, ::-1])


def test_the_first_click_is_the_one_given_or_the_boards_or_the_centre():
    board = Board([[0, 0, 1, 0, 0]], (0, 0))
    assert grade(board) == Grade("full", 0, 1)  # Only the count clears the far side.
    assert grade(board.mask) == grade(board, (0, 2)) == Grade(None, 0, 0)
    assert grade(board.mask).difficulty is None
    with pytest.raises(InvalidInput, match="outside"):
        grade(board, (1, 0))


@pytest.mark.native
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize("level", ["beginner", "intermediate", "expert", "30x16/170", "40x40/330"])
def test_every_difficulty_at_every_level(level, difficulty):
    for method in ("auto", "repair"):
        masks = generate_many(level, 3, no_guess=True, difficulty=difficulty, method=method, seed=4)
        assert {grade(mask).difficulty for mask in masks} == {difficulty}
        assert set(masks.sum(axis=(1, 2))) == {Level.parse(level).mines}


@pytest.mark.native
def test_graded_boards_never_change():
    digest = hashlib.sha256()
    for level in ("beginner", "expert", "40x40/330"):
        for difficulty in DIFFICULTIES:
            digest.update(generate_many(level, 2, no_guess=True, difficulty=difficulty, seed=1))
    assert digest.hexdigest()[:16] == "428bb869930443d7"


@pytest.mark.native
@pytest.mark.parametrize("difficulty", list(DEMANDS))
@pytest.mark.parametrize(
    ("level", "most_solves"), [("7x6/11", 150), ("9x9/30", 90), ("2x14/7", 60), ("33x32/200", 4)]
)
def test_the_back_ends_find_and_give_up_alike(level, most_solves, difficulty):
    from deminer._kernel.core import generate as core

    level, results = Level.parse(level), []
    wishes = {"bbbv": None, "logic": LOGIC_NEEDED[difficulty], "demand": DEMANDS[difficulty]}
    limits = {"repair_from": 1, "most_attempts": 9, "most_solves": most_solves}
    for backend in (core, pure):
        out = np.zeros((2, *level.shape), bool)
        failure = backend.sift(out, level.mines, (0, 1), 1, 8, 0, **wishes, **limits)
        results.append((failure, out[: failure[0] if failure else None].tobytes()))
    assert results[0] == results[1]


@pytest.mark.native
def test_the_back_ends_count_alike_on_expert():
    for mask in generate_many("expert", 8, start="opening", seed=6):
        found = grade(mask)
        assert pure.count_steps(mask, (8, 15)) == (bool(found.logic), *astuple(found)[1:])


def test_uniform_takes_the_first_draw_that_has_the_difficulty():
    deal = pure.BoardSpec(6, 6, 7, (3, 3), 1, 5)
    draws = (pure.draw(deal, 0, attempt) for attempt in range(1000))
    first = next(mask for mask in draws if grade(mask).difficulty == "hard")
    made = generate("6x6/7", no_guess=True, difficulty="hard", method="uniform", seed=5)
    assert made == Board(first)


def test_a_difficulty_goes_with_a_range_of_3bv():
    board = generate("beginner", no_guess=True, difficulty="medium", bbbv=(20, 24), seed=1)
    assert (grade(board).difficulty, 20 <= bbbv(board) <= 24) == ("medium", True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"difficulty": "medium", "logic": "single"}, "needs logic 'pairs', not 'single'"),
        ({"difficulty": "hard", "logic": "pairs"}, "needs logic 'full', not 'pairs'"),
        ({"difficulty": "evil", "logic": "single"}, "needs logic 'full'"),
        ({"difficulty": "expert"}, "one of easy, medium, hard, evil"),
        ({"difficulty": "easy", "no_guess": False}, "for no-guess boards only"),
    ],
)
def test_a_difficulty_that_cannot_be_had_is_refused(options, cause):
    with pytest.raises(InvalidInput, match=cause):
        generate("beginner", **{"no_guess": True} | options)


def test_a_level_with_no_such_board_fails_clearly(monkeypatch):
    monkeypatch.setattr(generation, "_MOST_CELLS_SOLVED", 2**12)
    monkeypatch.setattr(generation, "_LEAST_CELLS_SOLVED_FOR_EVIL", 2**12)
    with pytest.raises(GenerationFailed, match=r"no evil no-guess board of 5x5/1 .* an easier"):
        generate("5x5/1", no_guess=True, difficulty="evil", seed=1)


def test_a_saved_game_keeps_its_difficulty_in_version_2():
    text = (DATA / "game-v2.json").read_text()
    game = Game.from_json(text)
    assert json.loads(game.to_json()) == json.loads(text)
    game = pickle.loads(pickle.dumps(game))
    game.reveal(0, 0)
    assert game.board == generate("6x5/7", (0, 0), no_guess=True, difficulty="hard", seed=1)
    assert grade(game.board).difficulty == "hard"
    with pytest.raises(InvalidInput, match="takes no keywords"):
        Game(game.board, difficulty="hard")
