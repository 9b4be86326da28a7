"""Real recordings from other programs, with figures that other readers agree on."""

import json

import pytest

from deminer import Board, InvalidInput
from deminer._io.replays import WRITTEN_FORMATS
from deminer.replays import dumps_replay, load_replay, load_replays, replay_format

COUNTS = ("bbbv", "left", "right", "double", "effective", "flags")
FORMATS = ("avf", "evf", "mvf", "rawvf", "rmv")


@pytest.fixture(params=FORMATS)
def recordings(samples, request):
    folder = samples / "replays"
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    found = {folder / name: expected[name] for name in expected if name.startswith(request.param)}
    assert found
    return found


def test_each_recording_gives_its_figures(recordings):
    for path, expected in recordings.items():
        replay = load_replay(path.read_bytes())
        assert replay.format == path.suffix[1:]
        if "invalid-utf8" in path.name:
            assert replay.won
            assert "\ufffd" in replay.player
            continue
        found = {name: getattr(replay.statistics, name) for name in COUNTS} | {
            "bbbv_solved": replay.statistics.solved_bbbv,
            "path": pytest.approx(replay.statistics.path, abs=0.001),
            "program": replay.program,
            "won": replay.won,
            "time_ms": replay.milliseconds,
        }
        assert {name: expected[name] for name in found} == found, path.name
        if "49fd" not in path.name:  # Its name is made up, of bytes that suit any encoding.
            assert replay.player == expected.get("player", replay.player), path.name
        assert replay.board == Board.parse("\n".join(expected["rows"])), path.name
        assert replay.mines_moved == (path.suffix == ".evf" and expected["mode"] == 10)


@pytest.mark.native
@pytest.mark.parametrize("format", WRITTEN_FORMATS)
def test_each_recording_is_written_whole(recordings, format):
    for path in recordings:
        replay = load_replay(path)
        again = load_replay(dumps_replay(replay, format))
        for name in ("board", "moves", "statistics", "player", "program", "mode"):
            assert getattr(again, name) == getattr(replay, name), (path.name, name)


def test_half_a_binary_recording_is_refused(recordings):
    for path in recordings:
        data = path.read_bytes()
        if path.suffix != ".rawvf":
            with pytest.raises(InvalidInput, match="cut off"):
                load_replay(data[: len(data) // 2])


def test_metasweepers_files(samples):
    counts = load_replay(samples / "metasweeper" / "both-buttons.evf").statistics
    assert (counts.left, counts.right, counts.double) == (2, 1, 1)
    games = load_replays(samples / "metasweeper" / "two-games.evfs")
    assert [game.state for game in games] == ["won", "lost"]


def test_a_name_can_be_read_in_another_encoding(samples):
    path = samples / "replays" / "mvf-2007r2-30x16-99-won-fd2d.mvf"
    assert load_replay(path, encoding="cp1250").player == "Gracz toruński"


def test_no_other_file_is_taken_for_a_replay(samples):
    others = [
        path for path in samples.rglob("*.*") if not {"replays", "metasweeper"} & {*path.parts}
    ]
    assert others
    assert [path for path in others if replay_format(path.read_bytes())] == []
