import pytest

from deminer import Board, InvalidInput, Position, load, loads

BOARD = Board.parse("4x3/2\n...*\n....\n..*.")
HEAD = "# MINESWEEPER-BOARD v0.1\n# Render: ascii\n\nauthor: Zoë ?b=43&m=0\nrows: 3\ncolumns: 4\n"
HEAD += "mines: 2\ngame_mode: classic\n\n"
REAL = "[real]\n001*\n0122\n01*1\n\n"
VIEW = "[view]\n001?\n012U\n01FU\n"
POSITION = Position.parse("4x3/2\n001?\n012?\n01F?")
EMOJI = dict(zip("UF?X@#*", "⬜🚩❓💥💣❌💣", strict=True)) | {n: n + "\ufe0f\u20e3" for n in "012"}


@pytest.mark.parametrize("emoji", [{}, EMOJI])
@pytest.mark.parametrize(
    ("view", "seen"),
    [("001?\n012U\n01FU", "001?\n012?\n01F?"), ("#01X\n012U\n#1@#", "F01X\n012?\nF1?F")],
)
def test_a_file_holds_a_board_and_its_position(emoji, view, seen):
    text = HEAD + f"{REAL}[view]\n{view}\n".translate(str.maketrans(emoji))
    assert loads(text) == Position.parse(f"4x3/2\n{seen}")
    assert loads(text, kind="board") == BOARD


def test_either_section_may_stand_alone():
    assert loads(HEAD + REAL) == loads(REAL) == BOARD
    assert loads(HEAD + VIEW) == loads(VIEW, mines=2) == POSITION
    with pytest.raises(InvalidInput, match="not a board"):
        loads(HEAD + VIEW, kind="board")


def test_a_game_before_its_first_click_has_no_board():
    text = HEAD + "[real]\n" + "0000\n" * 3 + "[view]\n" + "UUUU\n" * 3
    assert loads(text) == Position.parse("4x3/2\n????\n????\n????")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("v0.1", "v1.0", "version 1.0"),
        ("rows: 3", "rows: 4", "says 4 rows, but this section has 3"),
        ("rows: 3", "rows: three", "line 5, column 7: rows is a whole number"),
        ("columns: 4", "columns: 3", "says 3 columns"),
        ("mines: 2", "mines: 3", r"says 3 mines, but \[real\] has 2"),
        ("0122", "0121", "line 12, column 4: the cell shows 1"),
        ("012U", "011U", "does not fit"),
        ("012U", "012K", "line 17, column 4: 'K' is not one of"),
        ("[real]", "[view]", "second"),
        (REAL + VIEW, "", "neither"),
    ],
)
def test_a_fault_is_named(old, new, cause):
    with pytest.raises(InvalidInput, match=cause):
        loads((HEAD + REAL + VIEW).replace(old, new))


def test_the_lists_that_it_copies():
    assert loads("[[0, 0, 1, 10],\n [0, 1, 2, 10],\n [0, 1, 11, 10]]", mines=2) == POSITION
    lost = loads("[[0, 0, 1, 15],\n [0, 1, 2, 10],\n [0, 1, 16, 14]]", mines=2)
    assert lost == Position.parse("4x3/2\n001X\n012?\n01?F")


def test_hint_takes_the_view_and_metrics_the_board(command, tmp_path):
    (path := tmp_path / "game.board").write_text(HEAD + REAL + VIEW, encoding="utf-8")
    assert "is safe" in command("hint", path).out
    assert "4x3/2" in command("metrics", path).out


def test_the_samples(samples):
    playing, lost = (samples / "metasweeper" / f"{name}.board" for name in ("playing", "lost"))
    assert str(load(playing)) == "5x5/3\n001??\n00111\n11000\nF1011\n?101?"
    assert str(load(lost)) == "5x5/3\n001X?\n00111\n11000\nF1011\nF101?"
    assert str(load(lost, kind="board")) == "5x5/3\n...*.\n.....\n.....\n*....\n....*"
