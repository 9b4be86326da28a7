import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from deminer import Board, InvalidInput, Level
from tests.oracles import naive_grid as naive

TEXT = "5x3/2 at 2,0\n..*..\n.....\n....*"

masks = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=7))


def test_the_text_form():
    board = Board.from_coordinates(5, 3, [(2, 4), (0, 2)], first_click=(2, 0))
    assert (str(board), board.level) == (TEXT, Level(5, 3, 2))
    assert board.coordinates.tolist() == [[0, 2], [2, 4]]
    assert Board.parse(TEXT).first_click == (2, 0)
    assert Board.parse("\r\n ..*..\r\n.....\r\n....* \r\n") == board


@given(masks)
def test_every_form_gives_the_board_back(mask):
    board = Board(mask, (0, 0))
    for twin in (eval(repr(board)), pickle.loads(pickle.dumps(board)), copy.deepcopy(board)):
        assert (twin, hash(twin), twin.first_click) == (board, hash(board), (0, 0))
    assert Board.from_coordinates(*mask.shape[::-1], board.coordinates) == board
    assert board.coordinates.shape == (mask.sum(), 2)
    assert board.numbers.tolist() == naive.count_neighbours(mask)


def test_equality_goes_by_the_mask_alone():
    assert len({Board([[0, 1]]), Board([[0.0, 1.0]], (0, 0)), Board(np.uint8([[0], [1]]).T)}) == 1
    assert Board([[0, 1]]) != Board([[0], [1]])
    assert Board([[0, 1]]) != "2x1/1\n.*"


def test_a_board_cannot_be_changed():
    mask = np.array([[False, True]])
    board = Board(mask)
    mask[0, 0] = True
    assert board.mask.tolist() == [[False, True]]
    for array in (board.mask, board.numbers, board.coordinates):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True
    with pytest.raises(AttributeError):
        board.first_click = (0, 0)


@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        ([[0, 2]], r"\(0, 1\) holds 2"),
        ([[0, np.nan]], "holds nan"),
        ([[0, 256]], "holds 256"),
        ([[0, 1], [0]], "equally long"),
        ([[]], "no cells"),
        ([0, 1], "dimensions"),
        ([["*"]], "numbers"),
        (np.broadcast_to(False, (10_001, 10_000)), "limit"),
    ],
)
def test_a_bad_mask_is_refused(mask, cause):
    with pytest.raises(InvalidInput, match=cause):
        Board(mask)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [([(0, 0), (0, 0)], "twice"), ([(-1, 0)], "outside"), ([(2, 0)], "outside"), (3, "pairs")],
)
def test_bad_coordinates_are_refused(cells, cause):
    with pytest.raises(InvalidInput, match=cause):
        Board.from_coordinates(3, 2, cells)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no cells"),
        ("2x1/0\n.*", "says 0 mines"),
        ("2x2/1\n.*", "says 2 rows"),
        (".*\n.", "line 2, column 2: the row has 1 cells"),
        (".*\n.x", "line 2, column 2"),
        ("2x1/1 at 0,2\n.*", "outside"),
        ("2x1/1 v3\n.*", "upgrade"),
        ("99999x99999/1\n.*", "limit"),
        (b".*", "expected text"),
    ],
)
def test_bad_text_is_refused(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        Board.parse(text)


@pytest.mark.parametrize("name", ["mask", "numbers"])
def test_reshaping_an_array_or_its_base_leaves_the_board_alone(name):
    board = Board(np.eye(2, 3))
    for _ in range(2):
        array = getattr(board, name)
        array.shape = array.base.shape = (6,)
        assert getattr(board, name).shape == (2, 3)
