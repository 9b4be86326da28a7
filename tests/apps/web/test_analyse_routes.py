"""What the Analyse page asks of Python, with no server and no browser."""

import numpy as np
import pytest

from deminer import HIDDEN, InvalidInput, generate
from deminer._services.engine import Limits
from deminer._services.engine.keys import Keys

pytest.importorskip("starlette")

from deminer._apps.web.handlers import analyse, reading
from tests.io.screenshot import pictures


def ask(handler, **keys):
    return handler(Keys(keys, Limits()))


@pytest.mark.native
def test_an_example_is_found_though_logic_wins_the_first_game():
    assert "?" in ask(reading.example, seed=72142228)["cells"]


def test_a_number_that_conflicts_only_through_the_total_is_marked():
    found = ask(analyse.study, cells=[[3, -1, -1], [-1, -1, -1]], mines=2)
    assert (found["clues"], found["blames_total"]) == ([(0, 0)], True)
    assert "(0, 0)" in found["conflict"]


@pytest.mark.parametrize(
    ("shape", "cut", "assumed", "level"),
    [
        ((9, 9), [], [], ("beginner", 10)),
        ((9, 9), ["left"], [], None),
        ((9, 9), "all", ["cut"], None),
        ((16, 30), "all", ["cut"], ("expert", 99)),
        ((16, 30), ["top"], [], None),
    ],
)
def test_a_crop_is_not_offered_as_a_level(shape, cut, assumed, level):
    cells = [[HIDDEN] * shape[1]] * shape[0]
    found = ask(analyse.study, cells=cells, mines=None, cut=cut, assumed=assumed)
    assert found["likely_level"] == level


@pytest.mark.native
def test_a_picture_that_ends_with_a_grid_of_a_usual_size_may_be_a_crop():
    pytest.importorskip("PIL")
    board = generate("beginner", (4, 4), start="opening", seed=1)
    image, box = pictures.draw(np.where(board.mask, HIDDEN, board.numbers.astype(int)))
    framed, bare = (reading.read(pictures.saved(each)) for each in (image, image.crop(box)))
    assert (framed["position"]["cut"], framed["assumed"]) == ((), [])
    assert (len(bare["position"]["cut"]), bare["assumed"]) == (4, ["cut"])


def test_firmly_safe_cells_are_listed_before_those_in_doubt():
    cells = [[0, -1, -1, -1, -1], [-1, -1, -1, -1, 0]]
    moves = ask(analyse.worth, cells=cells, mines=None, doubtful=[[0, 0]])["moves"]
    assert [move["is_in_doubt"] for move in moves] == [False] * 3 + [True] * 2
    assert all(move["cell"][1] > 2 for move in moves[:3])


@pytest.mark.parametrize(
    "keys",
    [
        b"",
        b"[]",
        b"{}",
        b'{"known": [[0, 0]]}',
        b'{"known": [[[], 0, 1]]}',
        b'{"known": [[99, 0, 1]]}',
    ],
)
def test_a_bad_correction_is_refused(keys):
    with pytest.raises(InvalidInput):
        reading.corrected(keys + b"\n" + pictures.saved(pictures.draw().image))
