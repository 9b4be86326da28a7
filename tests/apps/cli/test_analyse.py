import json
import re
import sys
from itertools import islice
from xml.etree import ElementTree

import pytest
from PIL import Image

import deminer
from tests.solver.counting.test_fragments import lattice_of_threes
from tests.solver.explanation.test_steps import stuck_positions
from tests.solver.guessing.positions import stuck_in_play

WRONG_FLAG = "5x3/2\n01?F?\n0112?\n0001?\n"
ONES = "????\n1111\n0000\n"


@pytest.fixture(autouse=True)
def no_screen(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)


def test_it_shows_the_grid_the_certain_cells_and_the_reason(command):
    status, out, err = command("analyse", "-", stdin=WRONG_FLAG)
    assert (status, err) == (0, "")
    assert "5x3/2: 2 layouts fit" in out
    assert "0|   .   1   *   !  >S\n1|   .   1   1   2 50%\n" in out
    assert "Safe: (0, 3) and (0, 4)\nMines: (0, 2)\nWrong flags: (0, 3)\n" in out
    assert "Best move: (0, 4), risk 0%\n(0, 4) is safe" in out


def test_a_narrow_terminal_never_splits_a_cell(command, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "30")
    lines = command("analyse", "-", stdin=WRONG_FLAG).out.split("Best move")[1].splitlines()
    assert all(len(line) <= 30 and line.count("(") == line.count(")") for line in lines)


def test_a_guess_comes_with_its_risk(command):
    out = command("analyze", "-", "--mines", 2, "--why", 0, 2, stdin="?1?1???").out
    assert "Safe: none\nMines: none\n" in out
    assert re.search(r"Best move: \(0, \d\), risk 33.3%", out)
    assert out.endswith("(0, 2) is not certain: its chance of a mine is 66.7%.\n")


def test_json_has_the_attributes(command):
    grid = WRONG_FLAG.split("\n", 1)[1]
    report = json.loads(command("analyse", "-", "--mines-left", 1, "--json", stdin=grid).out)
    assert report["probabilities"][0] == [None, None, 1, 0, 0]
    assert (report["safe"], report["certain_mines"]) == ([[0, 3], [0, 4]], [[0, 2]])
    assert (report["wrong_flags"], report["exact"]) == ([[0, 3]], True)
    assert (report["hint"]["cell"], report["hint"]["risk"]) == ([0, 4], 0)


@pytest.mark.parametrize(("grid", "ending"), [("1?", "no move left"), ("4x1/1\n0?1X", "lost")])
def test_a_finished_game_is_analysed_without_a_move(command, grid, ending):
    status, out, _ = command("analyse", "-", "--mines", 1, stdin=grid)
    assert status == 0
    assert ending in out.splitlines()[-1]


def test_a_conflict_names_its_clues(command):
    status, out, err = command("analyse", "-", "--mines", 2, stdin="1?0??1?")
    assert (status, out) == (2, "")
    assert err.endswith("the 1 at (0, 0) and the 0 at (0, 2) cannot both be satisfied\n")


def test_an_estimate_is_marked_as_one(command):
    lattice = "\n".join(["?" * 11, "?2" * 5 + "?"] * 5 + ["?" * 11])
    out = command("analyse", "-", "--mines", 24, "--budget", 1e-6, stdin=lattice).out
    assert "the chances are estimates" in out
    assert "its estimated chance of a mine" in out


def test_pictures_are_saved(command, tmp_path):
    png, svg = tmp_path / "a.png", tmp_path / "a.svg"
    assert command("analyse", "-", "--png", png, "--svg", svg, stdin=WRONG_FLAG).status == 0
    with Image.open(png) as image:
        assert image.width == int(ElementTree.parse(svg).getroot().get("width"))


@pytest.mark.parametrize(
    "options",
    [
        "--why 9 9",
        "--budget 0",
        "--budget nan",
        "--strategy lucky",
        "--png no/a.png",
        "--density 0.2",
        "--cut up",
    ],
)
def test_bad_options_print_one_line(command, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    status, out, err = command("analyse", "-", *options.split(), stdin=WRONG_FLAG)
    assert (status, out, err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("terminal", "no_color", "coloured"), [(True, "", True), (True, "1", False), (False, "", False)]
)
def test_colour_is_for_terminals_that_want_it(command, monkeypatch, terminal, no_color, coloured):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    if no_color:
        monkeypatch.setenv("NO_COLOR", no_color)
    assert ("\x1b[" in command("analyse", "-", stdin=WRONG_FLAG).out) == coloured


def test_flagged_mines_are_not_listed_again(command):
    out = command("analyse", "-", stdin="4x3/4\n2F??\n?4??\n2F??").out
    assert "Mines: (1, 0), besides 2 flagged\n" in out


@pytest.mark.parametrize("header", ["30x16/99", "30x16/? cut right v2"])
def test_expert_fits_a_small_terminal(command, monkeypatch, header):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")
    for position in islice(stuck_positions([0]), 0, 12, 3):
        lines = command("analyse", "-", stdin=header + str(position)[8:]).out.splitlines()
        assert len(lines) < 24
        assert max(map(len, lines)) <= 80
        assert lines[0].startswith("30x16/")
        rows = [line[3:] for line in lines if re.match(r"[ 1]\d\|", line)]
        row, col = map(int, re.search(r"Best move: \((\d+), (\d+)\)", "\n".join(lines)).groups())
        assert (len(rows), rows[row][2 * col]) == (16, ">")


def test_with_no_total_it_says_so_first_and_trusts_no_edge(command):
    status, out, _ = command("analyse", "-", stdin="1?1??\n??2??\n0???1")
    assert status == 0
    assert out.startswith("5x3/?: no total")
    assert "Safe: (1, 0), (1, 1) and (2, 1)\nMines: none\n" in out
    assert "Safe if the edges are the board's own: (0, 3) and (1, 3)\n" in out
    assert "at a density of 20.6%" in out


def test_edges_that_cannot_be_the_board_s_own_promise_nothing(command):
    status, out, _ = command("analyse", "-", stdin="????\n1114\n0002")
    assert status == 0
    assert "board's own" not in out


@pytest.mark.parametrize(
    ("text", "options", "cut", "safe", "more"),
    [
        (ONES, "", "left top right bottom", [], [[0, 1], [0, 2]]),
        (ONES, "--mines unknown", "left top right bottom", [], [[0, 1], [0, 2]]),
        (ONES, "--cut left,right", "left right", [], []),
        (ONES, "--cut none", "", [[0, 1], [0, 2]], []),
        ("4x3/? v2\n" + ONES, "", "", [[0, 1], [0, 2]], []),
    ],
)
def test_a_cut_that_is_stated_is_believed(command, text, options, cut, safe, more):
    out = command("analyse", "-", "--json", "--density", 0.1, *options.split(), stdin=text).out
    report = json.loads(out)
    assert (report["cut"], report["density"]) == (cut.split(), 0.1)
    assert (report["safe"], report["safe_if_uncut"]) == (safe, more)


def test_a_clue_at_the_edge_that_cannot_be_met_suggests_a_cut(command):
    crop = "????\n1114\n0002"
    assert "(--cut right):" in command("analyse", "-", "--cut", "none", stdin=crop).err
    assert "(--cut top,right):" in command("analyse", "-", "--cut", "top", stdin=crop).err
    assert "(--cut right --mines unknown)" in command("analyse", "-", stdin="4x3/2\n" + crop).err
    assert "--cut" not in command("analyse", "-", stdin="3x3/2\n000\n010\n000").err


def test_an_estimate_that_misses_the_total_says_so(command, monkeypatch):
    arguments, text = ("analyse", "-", "--budget", 1e-6), str(lattice_of_threes(30))
    status, out, err = command(*arguments, stdin=text)
    assert (status, out) == (2, "")
    assert "mine count of 30 does not agree with the clues, which need at least" in err
    monkeypatch.setattr("deminer._solver.analysis.mine_bound", lambda *arguments, most: 0)
    lines = command(*arguments, "--strategy", "fast", stdin=text).out.splitlines()
    assert "cannot meet" in lines[0]
    assert "cannot meet" in lines[-1]


@pytest.mark.parametrize("name", ["analyse", "hint"])
def test_the_help_shows_a_position_that_can_be_typed(command, name):
    rows = re.findall(r"^ +([0-8?]{5})$", command(name, "--help").out, re.MULTILINE)
    assert "is safe" in command(name, "-", "--mines", 2, stdin="\n".join(rows)).out


def test_hint_gives_one_move_and_no_more(command, tmp_path):
    status, out, err = command("hint", "-", "--svg", tmp_path / "a.svg", stdin=WRONG_FLAG)
    assert (status, err, out.count("\n")) == (0, "", 1)
    assert out.startswith("(0, 4) is safe by 1-1")
    picture = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "-clue" in picture
    assert "deminer-safe" not in picture
    move = json.loads(command("hint", "-", "--json", stdin=WRONG_FLAG).out)
    assert (move["cell"], move["pattern"], move["steps"][-1]["cells"]) == ([0, 4], "1-1", [[0, 4]])


def test_hint_with_no_total_gives_what_the_edges_would_prove(command):
    status, out, err = command("hint", "-", stdin=ONES)
    guess, other = out.splitlines()
    assert (status, "no total" in err) == (0, True)
    assert guess.endswith("33.3%, at a density of 20.6%.")
    assert other.startswith("But if the edges are the board's own (--cut none), (0, 2) is safe")


def test_hint_on_a_finished_game(command):
    assert command("hint", "-", stdin="2x1/1\n1?").out.startswith("There is no move left")
    assert command("hint", "-", "--json", stdin="2x1/1\n1?").out == "null\n"


RISKY_ROW = "00000\n12221\n?????\n?????"


def test_win_chances_are_drawn_with_their_best_move(command, tmp_path):
    picture = tmp_path / "wins.svg"
    out = command(
        "analyse", "-", "--mines", 4, "--win-chances", "--svg", picture, stdin=RISKY_ROW
    ).out
    assert "2| >50 50%   * 50% 50%\n3| 40% 40% 40% 40% 40%" in out
    assert "50/50: (2, 0), (2, 1), (2, 3) and (2, 4)" in out
    assert "Best move: (2, 0), risk 50.0%, wins 50.0%" in out
    assert "it is an unavoidable 50/50, so take it now" in out
    assert "chance to win" in picture.read_text("utf-8")
    assert deminer.loads(out) == deminer.Position.parse(RISKY_ROW, 4)


def test_win_chances_as_json(command):
    arguments = "analyse", "-", "--mines", 4, "--json"
    report = json.loads(command(*arguments, "--effort", 2, stdin=RISKY_ROW).out)
    assert report["win_chances"][1:] == [[None] * 5, [0.5, 0.5, 0, 0.5, 0.5], [0.4] * 5]
    assert report["hint"]["cell"] == report["evaluation"]["cell"] == [2, 0]
    assert (report["hint"]["reason"], report["evaluation"]["exact"]) == ("fifty-fifty", True)
    assert json.loads(command(*arguments, stdin=RISKY_ROW).out)["win_chances"] is None


@pytest.mark.native
@pytest.mark.parametrize("columns", [80, 100, 200])
def test_a_map_of_win_chances_reads_back_at_any_width(command, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    for position in stuck_in_play("expert", 3):
        out = command("analyse", "-", "--win-chances", stdin=str(position)).out
        assert deminer.loads(out) == position


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--win-chances"], "give --mines"),
        (["--mines", 4, "--effort", 0], "effort must be"),
        (["--mines", 4, "--win-chances", "--strategy", "fast"], "leave out --strategy"),
    ],
)
def test_win_chances_refused(command, options, cause):
    outcome = command("analyse", "-", *options, stdin=RISKY_ROW)
    assert (outcome.status, cause in outcome.err) == (2, True)
