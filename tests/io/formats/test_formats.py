"""Each format's written form, its round trip, and what it refuses to hold."""

import io
import json

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from deminer import FLAG, HIDDEN, Board, InvalidInput, Position
from deminer._io.formats import FORMATS, dumps, load, load_all, loads, save
from tests import DATA

BOARD = Board.parse("4x3/2 at 0,0\n...*\n....\n..*.")
POSITION = Position.parse("4x3/2\n001?\n012?\n01F?")
UNFLAGGED = POSITION.with_cell((2, 2), HIDDEN)

BOARD_FORMATS = [name for name in FORMATS if name != "minesweepr"]
POSITION_FORMATS = ["text", "mine", "jsminesweeper", "minesweepr", "npz"]
SEVERAL = ["text", "uva", "npy", "npz", "tatham", "pttacg", "jsminesweeper"]

shapes = st.tuples(st.integers(1, 12), st.integers(1, 12))


@st.composite
def boards(draw, shape=shapes):
    height, width = draw(shape)
    click = st.none() | st.tuples(st.integers(0, height - 1), st.integers(0, width - 1))
    return Board(draw(arrays(bool, (height, width))), draw(click))


@st.composite
def positions(draw, lowest=FLAG):
    cells = draw(arrays(np.int8, shapes, elements=st.integers(lowest, 8)))
    return Position(cells, draw(st.integers(0, cells.size)))


@pytest.mark.parametrize(
    ("format", "written"),
    [
        ("text", "4x3/2 at 0,0\n...*\n....\n..*."),
        ("mbf", bytes([4, 3, 0, 2, 3, 0, 2, 2])),
        ("mbf-hex", "04 03 00 02 03 00 02 02"),
        ("mine", "4x3x2\nhhhm\nhhhh\nhhmh"),
        ("pttacg", "https://pttacgfans.github.io/Minesweeper-ZiNi-Calculator/?b=43&m=20g"),
        ("jsminesweeper", "https://davidnhill.github.io/JSMinesweeper/index.html?b=43&m=20g"),
        ("tatham", "4x3:0,0,m6a4"),
        ("uva", "3 4\n...*\n....\n..*.\n0 0"),
        ("kattis", "3 4 2\n1 4\n3 3"),
        ("exercism", '[\n  "   *",\n  "    ",\n  "  * "\n]'),
        ("leetcode", '[["E","E","E","M"],\n ["E","E","E","E"],\n ["E","E","M","E"]]'),
        (
            "discord",
            ":zero::zero::one:||:bomb:||\n:zero::one::two:||:two:||\n"
            ":zero::one:||:bomb:||||:one:||",
        ),
    ],
)
def test_written_boards(format, written):
    assert dumps(BOARD, format) == written
    assert loads(written, kind="board") == BOARD


@pytest.mark.parametrize(
    ("format", "written"),
    [
        ("text", "4x3/2\n001?\n012?\n01F?"),
        ("mine", "4x3x2\n001H\n012H\n01FH"),
        ("minesweepr", '{"board": "..1x\\n.12x\\n.1*x", "total_mines": 2}'),
        (
            "jsminesweeper",
            "https://davidnhill.github.io/JSMinesweeper/index.html"
            "?board=4x3x2&analysis=aeadaaacclSblsSbl9S",
        ),
    ],
)
def test_written_positions(format, written):
    assert dumps(POSITION, format) == written
    assert loads(written) == POSITION


@pytest.mark.parametrize(
    "text",
    [
        "4x3:0,0,u102",
        "4x3:102",
        "4x3n2a:0,0,M6A4",
        "https://example.org/mines.html#4x3%3A0%2C0%2Cm6a4",
        "https://example.org/#/game/zini-explorer?b=43&m=20g",
        "[my board](https://example.org/?b=43&amp;m=20g).",
        "b=43&m=20g",
        "0403000202020300",
        "0x04, 0x03, 0x00, 0x02,\n0x03, 0x00, 0x02, 0x02",
        "Field #1:\n001*\n0122\n01*1",
        "001*\n0122\n01*1",
        "   *\n    \n  * \n",
        "  1*\n 122\n 1*1",
        "['  1*', ' 122', ' 1*1',]",
        '{"input": {"garden": ["   *", "    ", "  * "]}}',
        '[[".", ".", ".", "*"], [".", ".", ".", "."], [".", ".", "*", "."]]',
        "Here is one with 2 :bomb:\n0\ufe0f\u20e3 0\u20e3 1\u20e3 || \U0001f4a3 ||\n"
        ":zero: :one: :two: :two:\n\n:zero: :ONE: ||:bomb:|| :one:",
    ],
)
def test_other_spellings_of_a_board(text):
    assert loads(text) == BOARD


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("?board=9x9x10&analysis=aeadaaacclSclSc2S", POSITION),
        ("4x3x2\n001m\n012h\n01Mh\n0.813444", POSITION),
        ("4x3x2\n001?\n012H\n01FH\nMSG: a note\n001H", POSITION),
        ("..1x .12x .1*x", POSITION),
        ("001x\n012x\n01xx", UNFLAGGED),
        ("--1?\n-12?\n-1*!", POSITION),
        ("Input: board = [['B','B','1','M'],['B','1','2','E'],['B','1','M','E']], click = [0,3]",
         UNFLAGGED),
        (json.dumps([list("BB1M"), list("B12E"), list("B1ME")], indent=1), UNFLAGGED),
        ("B B 1 M\nB 1 2 E\nB 1 M E", UNFLAGGED),
    ],
)  # fmt: skip
def test_other_spellings_of_a_position(text, position):
    assert loads(text, mines=2) == position


def test_a_row_that_looks_like_a_header_is_a_row():
    assert loads("1x2x1\n11211", mines=2) == Position.parse("1?2?1\n11211", 2)
    position = Position([[1, -3, 2, -3, 1]], 2)
    assert Position.parse(str(position)) == position


@pytest.mark.parametrize("text", ["4x3x2\n001m\n012h\n01Mh", "4x3x2\n001F\n0122\n01F1"])
def test_marks_that_fit_give_the_board_too(text):
    assert isinstance(loads(text), Position)
    assert loads(text, kind="board") == BOARD


@pytest.mark.parametrize("text", ["4x3x2\n001h\n012h\n01Mh", "4x3x2\n001m\n012m\n01hh"])
def test_marks_that_do_not_fit_give_no_board(text):
    with pytest.raises(InvalidInput, match="where the mines are"):
        loads(text, kind="board")


def test_discord_gives_its_start_and_its_position():
    text = dumps(BOARD, "discord")
    assert loads(text).first_click == (0, 0)
    assert loads(text, kind="position") == UNFLAGGED


def test_discord_messages_stay_within_what_clients_show():
    board = Board(np.eye(16, 30))
    messages = dumps(board, "discord").split("\n\n")
    assert [message.count("||") // 2 for message in messages] == [90] * 5 + [30]


def test_a_link_never_begins_with_an_uncounted_flag():
    position = Position.parse("F1\n1?", 1)
    link = dumps(position, "jsminesweeper")
    assert link.split("analysis=")[1][8] == "2"
    assert loads(link) == position


@pytest.mark.parametrize("format", BOARD_FORMATS)
@given(board=boards())
def test_boards_round_trip(format, board):
    written = dumps(board, format)
    assert loads(written, kind="board") == board
    again = loads(written, format=format, kind="board")
    assert again == board
    if format in ("text", "tatham", "npz"):
        assert again.first_click == board.first_click


@pytest.mark.parametrize("format", POSITION_FORMATS)
@given(position=positions())
def test_positions_round_trip(format, position):
    if format == "jsminesweeper":
        assume(position.cells[0, 0] != FLAG or position.cells[:2, :2].all())
    written = dumps(position, format)
    assert loads(written) == loads(written, format=format) == position


@given(positions(lowest=-3))
def test_exploded_mines_round_trip(position):
    assert Position.parse(str(position)) == position
    assert loads(dumps(position), format="text") == loads(dumps(position, "npz")) == position


@pytest.mark.parametrize("format", SEVERAL)
@given(several=st.lists(boards(st.just((3, 5))), min_size=1, max_size=4))
def test_several_boards_round_trip(format, several):
    written = dumps(several, format)
    again = load_all(io.BytesIO(written) if isinstance(written, bytes) else io.StringIO(written))
    assert again == several
    if format in ("text", "tatham", "npz"):
        assert [board.first_click for board in again] == [board.first_click for board in several]


@pytest.mark.parametrize("shape", [(100, 5), (5, 100), (255, 130), (16, 30)])
@pytest.mark.parametrize("format", ["mbf", "mbf-hex", "jsminesweeper", "tatham", "kattis"])
def test_larger_boards_round_trip(format, shape):
    board = Board(np.random.default_rng(1).random(shape) < 0.2)
    assert loads(dumps(board, format)) == board


def test_a_stack_keeps_its_first_click(tmp_path):
    masks = np.random.default_rng(2).random((3000, 16, 30)) < 0.2
    save(masks, tmp_path / "boards.npz", first_click=(8, 15))
    with np.load(tmp_path / "boards.npz") as archive:
        assert archive["version"] == 1
        assert archive["first_click"].tolist() == [8, 15]
        assert np.array_equal(archive["masks"], masks)
    boards = load_all(tmp_path / "boards.npz")
    assert np.array_equal([board.mask for board in boards], masks)
    assert {board.first_click for board in boards} == {(8, 15)}
    with pytest.raises(InvalidInput, match="several"):
        load(tmp_path / "boards.npz")


def test_npy_has_the_dimensions_of_what_was_given():
    assert np.load(io.BytesIO(dumps(BOARD, "npy"))).shape == (3, 4)
    assert np.load(io.BytesIO(dumps([BOARD], "npy"))).shape == (1, 3, 4)


@pytest.mark.parametrize("dtype", ["?", "u1", ">i4", "f4"])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("write", [np.save, np.savez, np.savez_compressed])
def test_numpys_own_files(write, order, dtype):
    write(file := io.BytesIO(), np.array([BOARD.mask, ~BOARD.mask], dtype, order=order))
    assert load_all(io.BytesIO(file.getvalue())) == [BOARD, Board(~BOARD.mask)]


def test_an_array_with_covered_cells_is_a_position():
    np.save(file := io.BytesIO(), POSITION.cells)
    assert loads(file.getvalue(), mines=2) == POSITION


def test_version_1_still_reads():
    assert load_all(DATA / "games-v1.txt") == [BOARD, POSITION]
    assert load_all(DATA / "games-v1.txt")[0].first_click == (0, 0)
    assert [(b, b.first_click) for b in load_all(DATA / "boards-v1.npz")] == [(BOARD, (0, 0))] * 2
    assert load(DATA / "position-v1.npz") == POSITION


def test_version_2_still_reads():
    cells = Position.parse("1?1??\n??2??\n0???1", 3).cells
    fragments = [Position(cells, None, ("left", "top")), Position(cells, None)]
    assert load_all(DATA / "fragments-v2.txt") == fragments
    assert f"{dumps(fragments)}\n" == (DATA / "fragments-v2.txt").read_text()
    assert [Position.parse(str(fragment)) for fragment in fragments] == fragments


def test_the_callers_total_and_cut_replace_the_files():
    fragment = Position(POSITION.cells, None, "left")
    for read in (loads, Position.parse):
        assert read(str(POSITION), mines="unknown") == Position(POSITION.cells, None)
        assert read(str(POSITION), cut="left") == fragment
        assert read(str(fragment), mines=2, cut="none") == POSITION
        for options in ({"mines": 2}, {"mines": 2, "cut": "top"}):
            with pytest.raises(InvalidInput, match="cut side has no total"):
                read(str(fragment), **options)


def test_later_versions_ask_for_an_upgrade():
    np.savez(file := io.BytesIO(), version=3, anything=[1])
    for data in (file.getvalue(), "4x3/2 with something new v3\n????"):
        with pytest.raises(InvalidInput, match=r"version 3.*upgrade"):
            loads(data)


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.MBF", "mbf"), ("a.hex", "mbf-hex"), ("a.mine", "mine"), ("a.npy", "npy"), ("a", "text")],
)
def test_save_goes_by_the_suffix(tmp_path, name, format):
    save(BOARD, tmp_path / name)
    written = dumps(BOARD, format)
    expected = written if isinstance(written, bytes) else f"{written}\n".encode()
    assert (tmp_path / name).read_bytes() == expected


@pytest.mark.parametrize(
    ("thing", "format", "cause"),
    [
        *[
            (POSITION, name, "does not say where the mines are")
            for name in FORMATS
            if name not in [*POSITION_FORMATS, "npy"]
        ],
        (POSITION, "npy", "mine count"),
        (BOARD, "minesweepr", "which cells are open"),
        (Board(np.zeros((1, 256))), "mbf", "at most 255x255 cells, not 256x1"),
        (Board(np.zeros((101, 1))), "uva", "at most 100x100"),
        (Board(np.zeros((10, 120))), "pttacg", "at most 100x100 cells, not 120x10"),
        *[
            (Position(POSITION.cells, None, "left"), name, "only text holds a fragment")
            for name in POSITION_FORMATS[1:]
        ],
        (Board(np.zeros((1, 100))), "discord", "at most 99 covered"),
        (Position(np.zeros((1, 3844)), 0), "jsminesweeper", "at most 3843x3843"),
        (Position.parse("F0", 1), "jsminesweeper", "flag on"),
        (Position.parse("2x1/1\n1X"), "mine", r"exploded mine at \(0, 1\)"),
        ([BOARD, BOARD], "mbf", "one game, not 2"),
        ([BOARD, POSITION], "uva", "where the mines are"),
        ([BOARD, POSITION], "npz", "not some of each"),
        ([BOARD, Board([[1]])], "npz", "1x1 and 4x3"),
        ([], "text", "no board"),
        (BOARD.numbers, "text", "1 for a mine"),
        ("...*", "text", "expected a Board"),
        (BOARD, "abf", "format must be one of"),
        (BOARD, None, "suffix '.xyz'"),
    ],
)
def test_a_refused_write_says_why_and_changes_nothing(tmp_path, thing, format, cause):
    path = tmp_path / "kept.xyz"
    path.write_text("before")
    with pytest.raises(InvalidInput, match=cause):
        save(thing, path, format)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["before"]


def test_a_link_or_an_id_stands_for_a_file(tmp_path, monkeypatch):
    large = Board(np.eye(100))
    assert load(dumps(large, "pttacg")) == load(dumps(large, "tatham")) == large
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError):
        load("9x9.txt")
    with pytest.raises(InvalidInput, match="downloads nothing"):
        load("https://example.org/board.mbf")
    save(POSITION, "b=43&m=20g")
    assert load("b=43&m=20g") == POSITION


def test_a_discord_heading_starts_a_game_and_gives_its_size():
    heading = "Here's a board sized 4x3 with 2 mines:\n"
    game = heading + dumps(BOARD, "discord")
    assert load_all(io.StringIO(f"{game}\n{game}")) == [BOARD, BOARD]
    with pytest.raises(InvalidInput, match="sized 4x6, but has 4x3 cells: paste all its messages"):
        loads(game.replace("4x3", "4x6"))


def test_white_space_is_as_the_formats_own_readers_take_it():
    assert loads("04030002 0300 0202") == BOARD
    assert loads('{"board": "x 1 .", "total_mines": 1}') == Position.parse("1x3/1\n?\n1\n0")
