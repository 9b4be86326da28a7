import numpy as np
import pytest

from deminer import LEVELS, InvalidInput, Level


@pytest.mark.parametrize("text", ["expert", " EXPERT\n", "30x16/99", "30 × 16 / 99", "30X16x99"])
def test_spellings_of_expert(text):
    assert Level.parse(text) == Level(30, 16, 99)


@pytest.mark.parametrize("text", ["Custom Hard", "custom_hard", "custom-hard"])
def test_a_name_of_two_words(text):
    assert str(Level.parse(text)) == "20x20/80"


def test_every_preset_survives_its_text_form():
    assert all(Level.parse(str(level)) == level for level in LEVELS.values())


def test_numpy_integers_become_plain_ones():
    assert Level(np.uint8(200), np.uint8(200), np.int64(1)).cells == 40_000


def test_a_level_may_be_all_mines():
    assert Level(2, 2, 4).density == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((0, 3, 0), "width"),
        ((3, -1, 0), "height"),
        ((3, 3, 10), "do not fit"),
        ((3.0, 3, 1), "whole number"),
        ((True, 3, 1), "whole number"),
        ((10_001, 10_000, 1), "limit"),
        ((10**5000, 1, 1), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_sizes(arguments, cause):
    with pytest.raises(InvalidInput, match=cause):
        Level(*arguments)


@pytest.mark.parametrize("text", ["", "hard", "30x16", "9" * 5000 + "x1/1", None, 7])
def test_unknown_levels(text):
    with pytest.raises(InvalidInput, match="unknown level"):
        Level.parse(text)


@pytest.mark.parametrize("text", ["30x16/99", "expert"])
def test_a_subclass_parses_to_its_own_kind(text):
    class Named(Level):
        pass

    assert Named.parse(text) == Named(30, 16, 99)
    assert type(Level.parse(text)) is Level
