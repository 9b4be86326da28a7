import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from deminer import EXPLODED, FLAG, HIDDEN, InvalidInput, Level, Position

grids = arrays(
    np.int8, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.integers(EXPLODED, 8)
)


def test_the_text_form():
    position = Position([[0, 8, FLAG], [HIDDEN, EXPLODED, 1]], 2)
    assert str(position) == "3x2/2\n08F\n?X1"
    assert (position.level, position.mines) == (Level(3, 2, 2), 2)
    assert position.cells.dtype == np.int8
    assert Position.parse("08F\n?X1", 2, symbols="?=covered F=flag X=exploded") == position


@given(grids)
def test_every_form_gives_the_position_back(cells):
    position = Position(cells, 1)
    for twin in (eval(repr(position)), pickle.loads(pickle.dumps(position))):
        assert (twin, hash(twin)) == (position, hash(position))
        assert np.array_equal(twin.cells, cells)


def test_equality_goes_by_cells_shape_and_mines():
    texts = ["2x1/1\n??", "2x1/2\n??", "1x2/1\n?\n?", "2x1/1\n?F"]
    assert len({Position.parse(text) for text in texts * 2}) == 4


def test_a_fragment_has_no_total_and_may_be_cut():
    fragment = Position([[1, HIDDEN]], "unknown", cut=("top", "left"))
    assert (fragment.mines, fragment.shape, fragment.cut) == (None, (1, 2), ("left", "top"))
    assert str(fragment.with_cell((0, 1), FLAG)) == "2x1/? cut left,top v2\n1F"
    assert str(Position([[1, HIDDEN]], None)) == "2x1/? v2\n1?"
    twin = pickle.loads(pickle.dumps(fragment))
    assert (twin, hash(twin)) == (fragment, hash(fragment))


def test_fragments_differ_by_shape_and_cut():
    row = [[HIDDEN, HIDDEN]]
    positions = [Position(row, 0), Position(row, None), Position(np.transpose(row), None)]
    positions += [Position(row, None, cut) for cut in ("left", "top", "all")]
    assert all((one == other) == (one is other) for one in positions for other in positions)


@pytest.mark.parametrize(
    ("cut", "sides"),
    [
        ("Top, left", ("left", "top")),
        ({"bottom", "right"}, ("right", "bottom")),
        (["top", "top"], ("top",)),
        ("all", ("left", "top", "right", "bottom")),
        ("none", ()),
        ((), ()),
    ],
)
def test_the_ways_to_name_a_cut(cut, sides):
    assert Position([[0]], None, cut=cut).cut == sides


def test_a_position_cannot_be_changed():
    cells = np.full((1, 2), HIDDEN, np.int8)
    position = Position(cells, 1)
    cells[0, 0] = 0
    assert str(position.with_cell((0, 1), 1)) == "2x1/1\n?1"
    assert str(position) == "2x1/1\n??"
    with pytest.raises(ValueError, match="WRITEABLE"):
        position.cells.flags.writeable = True


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Position([[9]], 0), "holds 9"),
        (lambda: Position([[-4]], 0), "holds -4"),
        (lambda: Position(np.uint8([[255]]), 0), "holds 255"),
        (lambda: Position([[0.5]], 0), "holds 0.5"),
        (lambda: Position([], 0), "no cells"),
        (lambda: Position([[HIDDEN]], 2), "do not fit"),
        (lambda: Position([[HIDDEN]], -1), "at least 0"),
        (lambda: Position([[HIDDEN]], "many"), "whole number"),
        (lambda: Position([[HIDDEN]], 1, cut="left"), "cut side has no total"),
        (lambda: Position([[HIDDEN]], None, cut="up"), "not 'up'"),
        (lambda: Position([[HIDDEN]], None, cut="none,left"), "not 'none'"),
        (lambda: Position([[HIDDEN]], None, cut=[1]), "not 1"),
        (lambda: Position([[HIDDEN]], None, cut=True), "not True"),
        (lambda: Position([[HIDDEN]], None).level, "total of mines"),
        (lambda: Position.parse("??"), "mine count"),
        (lambda: Position.parse("2x1/1\n?*"), "column 2"),
        (lambda: Position.parse("??", 1).with_cell((0, -1), 0), "outside"),
        (lambda: Position.parse("??", 1).with_cell((0, 0), 9), "at most 8"),
    ],
)
def test_bad_input_is_refused(make, cause):
    with pytest.raises(InvalidInput, match=cause):
        make()


def test_reshaping_the_cells_or_their_base_leaves_the_position_alone():
    position = Position(np.full((2, 3), -1), 1)
    for _ in range(2):
        cells = position.cells
        cells.shape = cells.base.shape = (6,)
        assert position.cells.shape == (2, 3)
