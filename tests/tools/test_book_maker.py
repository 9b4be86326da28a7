import numpy as np
import pytest

from deminer import Level, best_move
from tools import make_book


@pytest.mark.native
def test_the_book_can_be_made(monkeypatch):
    monkeypatch.setattr(make_book, "RAREST", 0.1)
    lines = make_book.lines_of(Level(6, 6, 7))
    assert lines["0,0=1"] not in [(0, 0), (0, 1), (1, 0), (1, 1)]


@pytest.mark.native
def test_the_book_has_the_opening_start(monkeypatch):
    monkeypatch.setattr(make_book, "RAREST", 0.0005)
    monkeypatch.setattr(make_book, "deep_guess", lambda position, _: best_move(position).cell)
    lines = make_book.lines_of(Level(7, 7, 12))
    assert any("2,2=0" in clues and "0,0" not in clues for clues in lines)


def test_the_book_has_the_opening_start_of_a_level_on_its_side(monkeypatch):
    def name_the_start(position, cell, share):
        yield str(np.argwhere(position.cells == 0).tolist()), cell

    monkeypatch.setattr(make_book, "lines_after", name_the_start)
    assert list(make_book.lines_of(Level(30, 16, 99))) == ["[]", "[[3, 3]]", "[[2, 2]]"]
