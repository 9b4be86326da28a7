import json

import pytest

from deminer import Board
from deminer._io.formats import dumps, load, loads

BOARD = "4x3/2 at 0,0\n...*\n....\n..*.\n"
POSITION = "4x3/2\n001?\n012?\n01F?\n"
BOTH = "4x3x2\n001m\n012h\n01Mh\n"


def test_an_id_is_printed_as_text(command):
    assert command("convert", "4x3:0,0,m6a4") == (0, BOARD, "")


def test_the_suffix_chooses_the_format_and_a_loss_is_noted(command, tmp_path):
    outcome = command("convert", "-", "--output", tmp_path / "a.mbf", stdin=BOARD)
    assert outcome == (0, "", "note: mbf does not keep the first click\n")
    assert load(tmp_path / "a.mbf", format="mbf") == Board.parse(BOARD)


def test_binary_goes_through_pipes(command):
    data = dumps(Board.parse(BOARD), "npz")
    assert command("convert", "-", stdin=data).out == BOARD
    assert command("convert", "-", "--format", "mbf", stdin=data).out == "\4\3\0\2\3\0\2\2"


@pytest.mark.parametrize(
    ("options", "out"),
    [
        ((), POSITION),
        (("--format", "mine"), BOTH),
        (("--format", "mine", "--kind", "position"), "4x3x2\n001H\n012H\n01FH\n"),
        (("--kind", "board"), BOARD.replace(" at 0,0", "")),
        (("--format", "kattis"), "3 4 2\n1 4\n3 3\n"),
    ],
)
def test_a_file_with_both_gives_what_the_format_holds(command, options, out):
    assert command("convert", "-", *options, stdin=BOTH) == (0, out, "")


@pytest.mark.parametrize("format", ["leetcode", "discord", "mine", "npz"])
def test_both_survive_where_both_fit(command, tmp_path, format):
    both = BOTH.replace("M", "m")
    command("convert", "-", "--format", format, "--output", tmp_path / "a", stdin=both)
    for kind in ("board", "position"):
        assert load(tmp_path / "a", kind=kind) == loads(both, kind=kind)


@pytest.mark.parametrize("count", [("--mines", 2), ("--mines-left", 1)])
def test_a_missing_count_is_given(command, count):
    assert command("convert", "-", *count, stdin="..1x .12x .1*x").out == POSITION


def test_several_are_converted_or_one_is_picked(command):
    assert command("convert", "-", stdin=BOARD + POSITION).out == f"{BOARD}\n{POSITION}"
    assert command("convert", "-", "--item", 1, stdin=BOARD + POSITION).out == POSITION


def test_json(command):
    assert json.loads(command("convert", "4x3:0,0,m6a4", "--json").out) == {
        "input_format": "tatham",
        "format": "text",
        "count": 1,
        "output": None,
        "text": BOARD.strip(),
    }


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["missing.txt"], "", "missing.txt: No such file"),
        (["-"], "2x1/1\n1\x1b", r"standard input: line 2, column 2: '\x1b'"),
        (["-", "--format", "tatham"], BOARD + POSITION, "cannot write tatham"),
        (["-", "--from", "png"], BOARD, "format must be one of"),
        (["-", "--kind", "both"], BOARD, "kind must be one of"),
        (["-", "--kind", "position"], BOARD, "this is a board"),
        (["-", "--item", 1], BOARD, "at most 0"),
        (["-", "--mines", 2, "--mines-left", 1], POSITION, "not both"),
        (["-", "--mines-left", -2], POSITION, "-2 mines cannot be left"),
        (["-", "--json", "--format", "npy"], BOARD, "needs --output"),
    ],
)
def test_bad_input_gives_one_line_and_no_output(command, arguments, stdin, cause):
    status, out, err = command("convert", *arguments, stdin=stdin)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_crop_is_converted_with_its_cut_and_its_symbols(command):
    options = "--cut", "top", "--symbols", "o=blank"
    outcome = command("convert", "-", *options, stdin="o 1 _\no 2 _\no 1 _")
    assert outcome.out == "3x3/? cut top v2\n01?\n02?\n01?\n"


@pytest.mark.parametrize("line", ["convert -", "metrics -", "reveal - 0 0", "solve -"])
def test_every_reader_of_boards_takes_the_symbols_that_errors_suggest(command, line):
    typed = command(*line.split(), "--symbols", "a=blank b=mine", stdin="aaab\naaaa\naaba")
    assert (typed.status, typed.out) == (0, command(*line.split(), stdin="...*\n....\n..*.").out)
