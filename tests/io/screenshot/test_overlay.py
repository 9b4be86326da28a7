"""An analysis drawn over the user's own picture."""

import io
from dataclasses import replace

import numpy as np
import pytest

from deminer import InvalidInput, Position, analyse, evaluate
from deminer._io.render import palette
from deminer._io.screenshot import Reading
from deminer.render import png_over

pytest.importorskip("PIL")
from PIL import Image

from tests.io.screenshot.pictures import POSITION, draw

ANALYSIS = analyse(POSITION)


def reading_of(side):
    shot = draw(size=(side, side))
    return Reading(POSITION, [], shot.box, [], False, np.asarray(shot.image))


def changed_cells(reading, before, after):
    left, top, right, bottom = reading.box
    changed = (before != after).any(2)
    assert changed.sum() == changed[top:bottom, left:right].sum()
    return changed[top:bottom, left:right].reshape(9, 32, 11, 32).any((1, 3))


def pixels(data):
    return np.asarray(Image.open(io.BytesIO(data)))


def test_only_the_covered_cells_are_painted():
    reading = reading_of(32)
    drawn = pixels(png_over(reading, ANALYSIS))
    assert np.array_equal(changed_cells(reading, reading.picture, drawn), POSITION.cells < 0)
    for cell, colour in (
        (ANALYSIS.safe[0], palette.SAFE),
        (ANALYSIS.certain_mines[0], palette.MINE),
    ):
        x, y = reading.centre(cell)
        assert np.abs(drawn[y - 11, x - 11] - np.array(colour)).max() < 25


def test_doubts_and_the_mark_are_shown():
    reading = reading_of(32)
    plain = pixels(png_over(reading, ANALYSIS))
    marked = pixels(png_over(replace(reading, doubtful=[(1, 2)]), ANALYSIS, mark=(8, 3)))
    assert np.argwhere(changed_cells(reading, plain, marked)).tolist() == [[1, 2], [8, 3]]


@pytest.mark.native
def test_win_chances_are_drawn_too():
    reading = reading_of(32)
    drawn = pixels(png_over(reading, evaluate(POSITION, effort=0.01)))
    assert np.array_equal(changed_cells(reading, reading.picture, drawn), POSITION.cells < 0)


def test_small_cells_are_enlarged_to_be_legible():
    reading = reading_of(16)
    assert len(pixels(png_over(reading, ANALYSIS))) == 2 * len(reading.picture)


def test_the_grids_must_agree():
    with pytest.raises(InvalidInput, match="11x9"):
        png_over(reading_of(16), Position([[-1, -1]], 1))
    with pytest.raises(InvalidInput, match="expected a Reading"):
        png_over(POSITION, ANALYSIS)
