import re

import numpy as np
import pytest

from deminer._boards.generation import generate


def cells(level, seed):
    """The safe cells and the mines, as lines to type."""
    mask = generate(level, start="any", seed=seed).mask
    return ([f"{row} {col}" for row, col in np.argwhere(where)] for where in (~mask, mask))


def grids(out):
    """Each grid that was printed, as its rows without labels."""
    found = re.findall(r"^  0 1 .*\n((?:\d [-O* ]+\n)+)", out, re.MULTILINE)
    return [[row.split()[1:] for row in grid.splitlines()] for grid in found]


def elude(command, lines, *arguments):
    status, out, err = command("elude", *arguments, "--seed", 3, stdin="\n".join(lines))
    assert (status, err) == (0, "")
    return out


@pytest.mark.parametrize("level", ["newbie", "specialist", "master"])
def test_uncovering_every_safe_cell_wins(command, level):
    safe, _ = cells(level, 3)
    out = elude(command, safe, level)
    assert out.splitlines()[-1] == "You won."
    mask = generate(level, start="any", seed=3).mask
    assert grids(out)[-1] == np.where(mask, "*", "O").tolist()
    assert [np.sum(np.array(grid) == "O") for grid in grids(out)] == list(range(len(safe) + 1))
    assert "*" not in out.partition("The mines")[0]


def test_the_first_step_can_lose(command):
    _, mines = cells("newbie", 3)
    out = elude(command, mines, "newbie")
    assert out.splitlines()[-1] == "You lost."
    assert np.sum(np.array(grids(out)[-1]) == "*") == 5


def test_the_chances(command):
    safe, _ = cells("newbie", 3)
    out = elude(command, safe, "newbie")
    assert re.findall(r"step: (.*)\.", out)[::19] == ["80.0% (20 in 25)", "16.7% (1 in 6)"]
    assert re.findall(r"here: 1 in (.*)\.", out)[:2] == ["53,130", "42,504"]


@pytest.mark.parametrize(
    ("lines", "arguments"),
    [([], ["newbie", "--cheat"]), (["cheat"], ["newbie"]), (["cheat", "newbie"], [])],
)
def test_cheating_shows_the_mines_before_the_first_step(command, lines, arguments):
    mask = generate("newbie", start="any", seed=3).mask
    assert np.where(mask, "*", "-").tolist() in grids(elude(command, lines, *arguments))


@pytest.mark.parametrize("answer", ["2", "Specialist", "7x7/15"])
def test_it_asks_for_a_level(command, answer):
    assert "Elude: 7x7/15" in elude(command, ["expert", answer])


def test_it_ends_with_the_input_or_on_quit(command):
    assert "Elude:" not in elude(command, [])
    assert "You " not in elude(command, ["quit", *next(cells("newbie", 3))], "newbie")


def test_a_mistake_gets_one_line_and_costs_nothing(command):
    safe, _ = cells("newbie", 3)
    mistakes = [
        "cheat",
        "what",
        "1",
        "1 2 3",
        "(1 2",
        "5 0",
        "-1 0",
        "\x1b[2J",
        "9" * 5000,
        safe[0],
    ]
    clean = elude(command, safe, "newbie").splitlines()
    messy = elude(command, [safe[0], *mistakes, "", *safe[1:]], "newbie").splitlines()
    assert len(messy) == len(clean) + len(mistakes)
    assert [line for line in messy if line in clean and "ROW" not in line] == [
        line for line in clean if "ROW" not in line
    ]


@pytest.mark.parametrize("form", ["{},{}", "({}, {})", "  ( {}  {} )\r", "{} , {}"])
def test_the_ways_to_type_a_cell(command, form):
    safe, _ = cells("newbie", 3)
    lines = [form.format(*cell.split()) for cell in safe]
    assert elude(command, lines, "newbie") == elude(command, safe, "newbie")


def test_another_level_is_refused(command):
    status, _, err = command("elude", "expert")
    assert status == 2
    assert "newbie, specialist, master, not 'expert'" in err
