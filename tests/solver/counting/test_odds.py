import json
import re

import pytest

from deminer import InvalidInput, Level
from deminer._solver.calculator import Odds, odds


def figures(out):
    return re.findall(r"^[A-Za-z ]+?  +([\d.%]+)   ", out, re.MULTILINE)


def test_odds_follow_the_counters():
    assert odds("expert", 80, 300) == Odds(480, 100, 19, 99 / 480, 0.19)
    assert odds(Level(16, 16, 40), revealed=10) == Odds(256, 246, 40, 40 / 256, 40 / 246)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("16x16/40 --revealed 10", "256 246 40 15.63% 16.26%"),
        ("expert --flagged 80 --revealed 300", "480 100 19 20.63% 19.00%"),
        ("--flagged 80 --revealed 300", "480 100 19 20.63% 19.00%"),
        ("200x100/201", "20000 20000 201 1.01% 1.01%"),
        ("beginner --flagged 10 --revealed 71", "81 0 0 12.35% 0.00%"),
        ("beginner --revealed 71", "81 10 10 12.35% 100.00%"),
    ],
)
def test_command_rounds_halves_up(command, arguments, expected):
    status, out, _ = command("odds", *arguments.split())
    assert (status, figures(out)) == (0, expected.split())


def test_no_arguments_list_the_standard_levels(command):
    assert re.findall(r"\S+%", command("odds").out) == ["12.35%", "15.63%", "20.63%", "20.00%"]
    assert json.loads(command("odds", "--json").out)["custom-hard"]["density"] == 0.2


@pytest.mark.parametrize(("mines", "low", "high"), [(4, 1, 0), (5, 0, 0), (20, 0, 0), (21, 0, 1)])
def test_advice_changes_past_the_thresholds(command, mines, low, high):
    out = command("odds", f"10x10/{mines}").out
    assert (out.count("guess is reasonable"), out.count("logic first")) == (low, high)
    assert "deminer analyse" in out


@pytest.mark.parametrize("flagged", [0, 10])
def test_a_finished_board_gets_no_advice_to_guess(command, flagged):
    out = command("odds", "beginner", "--revealed", 71, "--flagged", flagged).out
    assert out.endswith("the board is finished.\n")


def test_json_has_the_attributes(command):
    assert json.loads(command("odds", "2x2/1", "--revealed", 2, "--json").out) == {
        "total_cells": 4,
        "remaining_cells": 2,
        "remaining_mines": 1,
        "density": 0.25,
        "probability": 0.5,
    }


@pytest.mark.parametrize(
    ("flagged", "revealed", "cause"),
    [(11, 0, "flagged is 11"), (0, 72, "revealed is 72"), (-1, 0, "-1"), (0, -2, "-2")],
)
def test_impossible_counters_are_refused(command, flagged, revealed, cause):
    with pytest.raises(InvalidInput, match=cause):
        odds("beginner", flagged, revealed)
    status, out, err = command("odds", "beginner", "--flagged", flagged, "--revealed", revealed)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(("mines", "words"), [(999_999, "over 99.99%"), (1, "under 0.01%")])
def test_only_certainty_reads_as_all_or_nothing(command, mines, words):
    assert command("odds", f"1000x1000/{mines}").out.count(words) == 2
