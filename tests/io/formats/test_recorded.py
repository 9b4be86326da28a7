"""A replay wherever a file is taken."""

import pytest

from deminer import Board, InvalidInput, Position, Replay, dumps, load, load_replay, loads, save
from deminer._io.formats import load_all, table
from deminer._io.replays import FORMATS, WRITTEN_FORMATS, load_replays

BOARD = Board.parse("4x3/2 at 0,0\n...*\n....\n..*.")
REPLAY = Replay.from_moves(BOARD, [(0, "reveal", (0, 0)), (900, "flag", (2, 2))], player="Zoë")
each_format = pytest.mark.parametrize("format", WRITTEN_FORMATS)


@each_format
def test_a_replay_is_saved_whole_and_loaded_as_its_board(tmp_path, format):
    save(REPLAY, path := tmp_path / f"game.{format}")
    again = load_replay(path)
    assert (again.moves, again.player) == (REPLAY.moves, "Zoë")
    assert load(path) == load(path, format=format) == loads(dumps([REPLAY], format)) == BOARD


def test_the_table_of_formats_has_every_replay():
    assert set(FORMATS) <= set(table.READ)
    assert set(FORMATS) & set(table.WRITTEN) == set(WRITTEN_FORMATS)


def test_any_other_format_takes_its_board():
    assert dumps(REPLAY) == dumps(BOARD)


def test_rawvf_is_read_in_utf_16():
    assert loads(dumps(REPLAY, "rawvf").encode("utf-16")) == BOARD


def test_convert_keeps_the_moves_or_says_so(tmp_path, command):
    data, path = dumps(REPLAY, "rawvf"), tmp_path / "game.evf"
    assert command("convert", "-", "-o", path, stdin=data) == (0, "", "")
    assert load_replay(path).moves == REPLAY.moves
    note = "note: text keeps the board, and not the moves\n"
    assert command("convert", path) == (0, f"{BOARD}\n", note)


@pytest.mark.parametrize(
    ("thing", "name", "message"), [(BOARD, "a.evf", "has no moves"), (REPLAY, "a.avf", "only read")]
)
def test_what_cannot_be_written_leaves_no_file(tmp_path, thing, name, message):
    with pytest.raises(InvalidInput, match=message):
        save(thing, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_cut_off_replay_is_refused_as_one():
    with pytest.raises(InvalidInput, match="EVF replay"):
        loads(dumps(REPLAY, "evf")[:-9])


def test_a_position_that_is_headed_like_rawvf_is_no_replay():
    text = "Width: 4\nHeight: 3\nMines: 2\nBoard:\n001?\n012?\n01F?\n"
    assert loads(text, mines=2) == Position.parse("4x3/2\n001?\n012?\n01F?")


def test_other_programs_replays_load(samples):
    paths = [path for name in FORMATS for path in (samples / "replays").rglob(f"*.{name}")]
    assert paths
    for path in paths:
        assert load_all(path) == [replay.board for replay in load_replays(path)]
