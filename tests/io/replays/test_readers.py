import contextlib
import datetime
import io
import random
import re
import subprocess
import sys

import numpy as np
import pytest

from deminer import Board, Game, InvalidInput, dumps, generate, render
from deminer._io.replays import _files
from deminer._kernel.pure import unpack as pure
from deminer.replays import dumps_replay, load_replay, load_replays, replay_format
from tests.io.replays import writers
from tests.io.replays.writers import BOARD, WIN, WRITERS, avf, evf, evfs, mvf, rawvf, rmv, script

each_writer = pytest.mark.parametrize("name", WRITERS)


@each_writer
def test_every_layout_gives_the_same_game(name):
    data = WRITERS[name]()
    replay = load_replay(data)
    assert replay.format == replay_format(data) == name.split()[0]
    assert (replay.board, replay.board.first_click) == (BOARD, (0, 4))
    assert (replay.player, replay.won, replay.milliseconds) == ("Ann", True, 3400)
    assert replay.moves == (
        (0, "reveal", (0, 4)),
        (200, "flag", (0, 0)),
        (500, "chord", (0, 1)),
        (900, "chord", (1, 1)),
        (1200, "reveal", (3, 1)),
        (1500, "reveal", (3, 2)),
        (1800, "reveal", (2, 4)),
        (3100, "reveal", (3, 3)),
        (3400, "reveal", (3, 4)),
    )
    counts = replay.statistics
    assert (counts.left, counts.right, counts.double, counts.effective) == (6, 1, 3, 9)
    assert counts.path == pytest.approx(16 * (4 + 1 + 1 + 2 + 1 + 3 * 5**0.5 + 1))
    assert (replay.mode, replay.mines_moved) == ("standard", False)
    if replay.started:
        assert replay.started.replace(tzinfo=None) == datetime.datetime(2031, 3, 9, 17, 0, 8)
    else:
        assert name in ("mvf old", "mvf older", "rawvf")


PROGRAMS = {
    "avf": "Arbiter 0.52.3",
    "avf 0.45": "Arbiter 0.45.3",
    "avf FreeSweeper": "FreeSweeper 10",
    "rmv 1": "Vienna Minesweeper - Release 5",
    "evf 3": "Meta",
    "evf 4 converted": "Meta",
    "mvf 0.97": "0.97 beta",
    "mvf 2007": "2007 release 2",
    "mvf old": "0.8-0.96",
    "mvf older": "0.76",
    "rawvf": "",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_programs(name):
    assert load_replay(WRITERS[name]()).program == PROGRAMS[name]


@each_writer
@pytest.mark.parametrize("format", ["evf", "rawvf"])
def test_every_layout_is_written_whole(name, format):
    replay = load_replay(WRITERS[name](name="Zoë".encode()))
    again = load_replay(dumps_replay(replay, format))
    for field in ("board", "moves", "statistics", "player", "program", "mode"):
        assert getattr(again, field) == getattr(replay, field), field


@each_writer
def test_an_expert_game_with_far_pixels_and_a_long_clock(name):
    """Its places and times need every byte of their fields."""
    board = generate("expert", (15, 29), start="opening", seed=2)
    game, events, cells = Game(Board(board.mask)), [], []
    for row, col in np.argwhere(~board.mask)[::-1].tolist():
        if game.reveal(row, col):
            time, place = 1230 * len(cells), (16 * col + 15, 16 * row + 15)
            events += [(time, "lc", *place), (time + 10, "lr", *place)]
            cells.append((row, col))
    if name.startswith("mvf old"):  # Its clock has one byte for the seconds.
        events = [(time // 100 * 10, *rest) for time, *rest in events]
    replay = load_replay(WRITERS[name](events, board))
    assert (replay.board, replay.won) == (board, True)
    assert [move.cell for move in replay.moves] == cells
    assert replay.milliseconds == events[-1][0] - events[1][0]
    assert replay.milliseconds > 256_000 or name.startswith("mvf old")


@pytest.mark.parametrize(
    ("stamp", "started"),
    [
        ("9.3.2031.17:00:08:6660", "2031-03-09T17:00:08"),
        ("1930842008", "2031-03-09T17:00:08+00:00"),
        ("2031-03-09T17:00:08.000Z", "2031-03-09T17:00:08+00:00"),
        ("31.2.2031.17:00:08:6660", None),
        ("yesterday", None),
    ],
)
def test_rawvfs_timestamps(stamp, started):
    found = load_replay(rawvf(Timestamp=stamp)).started
    assert (found and found.isoformat()) == started


@each_writer
def test_a_cut_off_file_is_refused_or_has_lost_nothing_of_the_game(name):
    data = WRITERS[name](**({"Time": "3.4"} if name == "rawvf" else {}))
    whole = load_replay(data)
    # The last line end is not needed, and AVF's credits have no end mark.
    harmless = {"rawvf": 1, "avf": 26}.get(name.split()[0], 0)
    for length in range(len(data) - harmless):
        with contextlib.suppress(InvalidInput):
            cut = load_replay(data[:length])
            assert name.startswith(("mvf old", "avf 0.45")), length
            assert cut.moves == whole.moves


@each_writer
def test_damage_never_crashes_a_reader(name):
    rng, data, refused = random.Random(1), WRITERS[name](), 0
    for _ in range(150):
        damaged = bytearray(data)
        for _ in range(rng.randint(1, 3)):
            damaged[rng.randrange(len(data))] = rng.choice([0, 1, 255, rng.randrange(256)])
        try:
            replay = load_replay(damaged, format=name.split()[0])
        except InvalidInput:
            refused += 1
        else:
            cells = replay.position_after(len(replay.moves)).cells
            assert replay.won == np.array_equal(np.isin(cells, (-1, -2)), replay.board.mask)
    assert refused > 20


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"a shopping list", "no AVF, RMV, MVF, EVF, EVFS or RAWVF"),
        (rmv()[:4] + b"\0\3" + rmv()[6:], "version 3"),
        (rmv()[:-40], "RMV replay: it is cut off .* events section"),
        (rmv(WIN[:6]), "should be won, but its events leave it unfinished"),
        (evf(script("lc00 lr")), "should be won, but its events hit a mine"),
        (evf(WIN[:6], mode=12), "recursive"),
        (evf(version=3)[:-89] + b"\0" + evf(version=3)[-88:] + b"c" * 40, "after its end"),
        (avf(WIN[:6]).replace(b"|B", b"|B9"), "gives a 3BV of 9"),
        (avf().replace(b"\1\1\3\4", b"\1\1\1\1"), "two mines"),
        (avf().replace(b"\1\1\3\4", b"\1\1\3\6"), "outside the 5x4 board"),
        (avf([*WIN[:2], (9000, "mv", 1, 1), *WIN[2:]]), "clock goes back by 8.800 s"),
        (rawvf(Mines=4), "gives 4 mines, but lays 3"),
        (rawvf(Width="five"), "whole number for Width, not 'five'"),
        (rawvf(Width=6), "line 6: expected a row of 6 cells"),
        (rawvf(Width=10**8), "past the limit"),
        (rawvf() + b"\n" * 10**6, "limit of 1,000,000 lines"),
        (rawvf(SquareSize=0), "0 pixels"),
        (rawvf(SquareSize=1001), "limit of 1,000 pixels"),
        (mvf().replace(b"2005", b"2009"), "unknown version of Minesweeper Clone"),
        (rawvf(Lives=3), "Lives, which changes the rules"),
        (rawvf(Lawnmower="On"), "Lawnmower"),
        (rawvf(WIN[:6], Time="3.4"), "took 3.400 s, but its events leave it unfinished"),
        (rawvf(WIN[:-1], Time="3.4"), "unfinished after 3.300 s"),
        (rawvf()[:-10], "not '3.500 l'"),
        (rawvf()[:-4], "line 38: it is cut off"),
        (rawvf() + rawvf(), 'second board: .* put a line "Description:" between the games'),
        (rawvf() + b"reset 2 2\n", "line 39: its mines are laid anew"),
        (rawvf(WIN[:6], Status="won"), "should be won, but its events leave it unfinished"),
        (b"Board:\nEvents:\n", "no cells"),
        (rawvf(board=Board([[1]])), "all mines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        load_replay(data)


SITTING = [WIN, script("lc04 lr lc00 lr"), script("lc04 lr")]


@pytest.mark.parametrize(
    "data",
    [
        evfs(*(evf(events, summary=0) for events in SITTING)),
        evfs(*(evf(events, summary=0) for events in SITTING), checksum=0),
        b"Description:\n".join(map(rawvf, SITTING)),
        b"".join(b"\nDescription:\n" + rawvf(events) for events in SITTING)
        .decode()
        .encode("utf-16"),
    ],
    ids=range(4),
)
def test_a_file_of_many_games(data):
    replays = load_replays(data)
    assert [replay.state for replay in replays] == ["won", "lost", "playing"]
    assert [one.moves for one in replays] == [load_replay(rawvf(each)).moves for each in SITTING]
    with pytest.raises(InvalidInput, match="holds 3 games, not one: load_replays"):
        load_replay(data)


@each_writer
def test_a_file_of_one_game_is_a_list_of_one(name):
    assert [replay.won for replay in load_replays(WRITERS[name]())] == [True]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (evfs(evf(), evf(WIN[:6])), "game 2: .* should be won"),
        (evfs(evf(), evf())[:-40], "ends inside its games"),
        (evfs(), "1 to 10,000 games"),
        (evfs(*[b""] * 10_001), "1 to 10,000 games"),
        (b"\1" + evfs(evf())[1:], "version 1"),
    ],
    ids=range(5),
)
def test_a_bad_set_of_games_gets_its_cause(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        load_replays(data, format="evfs")


def test_a_replay_comes_from_a_path_of_any_name_or_bytes_or_a_file(tmp_path):
    (path := tmp_path / "game.rmv").write_bytes(data := avf())
    for source in (path, str(path), bytearray(data), memoryview(data), io.BytesIO(data)):
        assert load_replay(source).format == "avf"
    for source in (None, 3, io.StringIO("Width: 1")):
        with pytest.raises(InvalidInput, match="path, bytes or a binary file"):
            load_replay(source)
    with pytest.raises(FileNotFoundError):
        load_replay(tmp_path / "none.avf")


def test_a_files_name_helps_only_to_explain_a_broken_header(tmp_path):
    (path := tmp_path / "game.avf").write_bytes(avf()[:13])
    with pytest.raises(InvalidInput, match=r"game\.avf: .* AVF .* inside its list of mines"):
        load_replay(path)


def test_a_file_past_the_limit_is_not_read_to_its_end():
    file = io.BytesIO(bytes(_files.MAX_BYTES + 2**20))
    with pytest.raises(InvalidInput, match="limit of 16 MiB"):
        load_replay(file)
    assert file.read()


@pytest.mark.parametrize("format", ["mbf", "mbf-hex", "text", "npy", "npz", "tatham"])
def test_a_board_is_not_taken_for_a_replay(format):
    for level in ("3x3/1", "4x9/20", "beginner", "expert"):
        data = dumps(generate(level, seed=1), format)
        encodings = ("utf-8", "utf-16-be", "utf-32-be") if isinstance(data, str) else ()
        for saved in [data.encode(encoding) for encoding in encodings] or [data]:
            assert replay_format(saved) is None


def test_a_picture_is_not_taken_for_a_replay():
    image = pytest.importorskip("PIL.Image").fromarray(render.rgb(BOARD))
    for format in ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "ICO"):
        image.save(file := io.BytesIO(), format)
        assert replay_format(file.getvalue()) is None


@pytest.mark.parametrize(
    ("data", "player"),
    [
        (avf(name=b""), ""),
        (mvf(name=b"\1\2\3\xe9"), "\1\2\3é"),
        (rmv(name="郑伟".encode("gbk"), version=1), "郑伟"),  # These bytes are UTF-8 too.
        (rmv(name="aȑ".encode(), version=1, utf8=True), "aȑ"),
        (rmv(name=b"\xf4nn"), "\ufffdnn"),
        (rawvf(name="Åsa à".encode()), "Åsa à"),  # Their last bytes are spaces in Latin-1.
        (writers.old_mvf(tail=13), ""),
    ],
    ids=range(7),
)
def test_names(data, player):
    assert load_replay(data).player == player


WESTERN = (
    "Jürgen Müller,François,Björn,Zoë,José,Søren,Åsa,Núñez,João,Weiß,Kääriäinen,Émile,Hélène,"
    "Jérôme,Iñaki,Þór,Guðmundur,Özil,Çelik,Šimon,Tomáš,Niccolò,Conceição,Anaïs,Ærø,László"
)
CHINESE = (
    "张伟,周丹,王芳,李娜,刘洋,陈静,韩梅梅,扫雷者,雷,朱镕基,劉德華,Zhang Wei 张伟,玩家123,[雷]小鱼,"
    "毛昊,陆炜,韩彬 Zhang Shen Jia"
)
NAMES = {"cp1252": WESTERN, "gbk": CHINESE, "utf-8": f"{WESTERN},{CHINESE},Łukasz,김민수,Иван,😀"}


@pytest.mark.parametrize("writer", ["avf", "rmv 1", "mvf 0.97", "mvf old", "evf 3", "rawvf"])
@pytest.mark.parametrize("encoding", NAMES)
def test_a_name_is_read_in_the_encoding_that_it_was_written_in(writer, encoding):
    names = NAMES[encoding].split(",")
    claim = {"utf8": encoding == "utf-8"} if writer == "rmv 1" else {}
    files = [WRITERS[writer](name=name.encode(encoding), **claim) for name in names]
    assert [load_replay(data).player for data in files] == names


def test_a_names_encoding_can_be_given():
    stored = "toruński".encode("cp1250")
    replay = load_replay(mvf(name=stored), encoding="cp1250")
    assert (replay.player, replay.player_bytes) == ("toruński", stored)
    for encoding in ("klingon", "hex", 3):
        with pytest.raises(InvalidInput, match="unknown encoding"):
            load_replay(mvf(), encoding=encoding)


@pytest.mark.parametrize(
    ("data", "mode", "mines_moved"),
    [
        *((evf(mode=number), None, True) for number in range(7, 11)),
        (evf(mode=5), "no guess", False),
        (evf(mode=999), "other", False),
        (rmv(mode=1), "known board", False),
        (mvf(mode=3), "known board", False),
        (mvf().replace(b"2005", b"2008"), "known board", False),
        (rawvf(Mode="upk"), "known board", False),
        (rawvf(Mode="NG"), "no guess", False),
        (rawvf(Mode="Classic NG"), "no guess", False),
        (rawvf(Mode="Cheat (hinted)"), "cheat", False),
        (rawvf(Mode="Eff Boards"), "other", False),
        (rawvf(Mode="Lucky"), "lucky", True),
        (avf(version=0, lucky=True), "lucky", True),
        (avf(lucky=True), "standard", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_modes(data, mode, mines_moved):
    replay = load_replay(data)
    assert (replay.mode, replay.mines_moved) == (mode or replay.mode, mines_moved)


def test_a_standard_level_and_freesweepers_milliseconds():
    board = generate("8x8/10", (0, 0), seed=1)
    replay = load_replay(avf(script("lc00 lr mv77", step=300_007), board, version=0))
    assert (replay.board, replay.milliseconds, replay.state) == (board, 300_007, "playing")
    assert replay.program == "FreeSweeper 10"


def test_early_arbiter_lets_the_release_after_a_chord_reveal():
    events = script("lc04 lr lc31 rc rr lr")
    assert [len(load_replay(avf(events, version=one)).moves) for one in (44, 45)] == [2, 1]


def test_rmv_has_early_flags_and_short_moves():
    events = [*script("lc04 lr"), (150, "mv", 64, 15), (160, "mv", 71, 7), (170, "lc", 71, 7)]
    replay = load_replay(rmv(events, flags=[(0, 0), (0, 2)], ending=17))
    assert [move.cell for move in replay.moves] == [(0, 0), (0, 2), (0, 4)]
    assert replay.statistics.right == 2
    assert (replay.track.x[2:4] * 16).tolist() == [64, 71]
    assert (replay.track.y[2:4] * 16).tolist() == [15, 7]
    assert replay.track.milliseconds[2:4].tolist() == [50, 60]


@pytest.mark.parametrize("version", [3, 4])
def test_evfs_codes_that_depend_on_the_buttons_held(version):
    events = script("l04 l r00 cc01 l r m11 m lc31 cc lr rr")
    plain = script("lc04 lr rc00 lc01 lr rr mc11 mr lc31 rc lr rr")
    replays = [load_replay(evf(one, version=version, summary=0)) for one in (events, plain)]
    assert replays[0].moves == replays[1].moves
    assert replays[0].statistics == replays[1].statistics
    assert replays[0].statistics.double == 3


@pytest.mark.parametrize("version", [3, 4])
@pytest.mark.parametrize("releases", ["lr rr", "rr lr", "l r"])
def test_evfs_press_of_both_buttons_at_once_is_a_chord(version, releases):
    events = script(f"lc04 lr rc00 rr cc01 {releases} cc31 {releases}")
    replay = load_replay(evf(events, version=version, summary=0))
    assert [move[1:] for move in replay.moves[1:]] == [("flag", (0, 0)), ("chord", (0, 1))]
    assert (replay.statistics.left, replay.statistics.right, replay.statistics.double) == (1, 1, 2)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \n\n\t").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.upper().replace("ANN", "Ann").encode(),
        lambda text: text.replace(".", ",").replace("Events:\n", "").encode(),
        lambda text: text.replace(" (", " 9 9 (").replace(")", ") (lr)").encode(),
        lambda text: text.replace(")\n", ")\nnumber3 4 2\n0.5 start\n").encode(),
        lambda text: text.replace(" ", "\u00a0").encode(),
    ],
)
def test_rawvf_as_people_save_it(change):
    clean, replay = load_replay(rawvf()), load_replay(change(rawvf().decode()))
    assert (replay.player, replay.moves, replay.statistics) == (
        "Ann",
        clean.moves,
        clean.statistics,
    )


@pytest.mark.parametrize("keys", ["Mines", "Width", "Height", "Width|Height|Mines"])
def test_rawvfs_rows_tell_what_its_header_leaves_out(keys):
    replay = load_replay(re.sub(f"({keys}): .*\n", "", rawvf().decode()).encode())
    assert (replay.board, replay.won) == (BOARD, True)


@pytest.mark.parametrize("stated", [12, 17, 24, 64])
@pytest.mark.parametrize("is_scaled", [False, True])
def test_rawvfs_pixels_may_be_scaled_to_16_whatever_size_it_states(stated, is_scaled):
    side = 16 if is_scaled else stated
    data = rawvf([], RawVF_Version="RMV 6.2", SquareSize=stated)
    for time, kind, x, y in WIN:
        place = f"{x // 16 + 1} {y // 16 + 1} ({x * side // 16} {y * side // 16})"
        data += f"{time / 1000:.3f} {kind} {place}\n".encode()
    assert load_replay(data).moves == load_replay(rawvf()).moves


@pytest.mark.native
def test_the_back_ends_unpack_alike():
    from deminer._kernel.core import unpack as core

    rng = random.Random(2)
    common = [0, 1, 3, 7, 9, 12, 18, 28, 28, 81, 100, 200, 201, 255]
    for _ in range(1500):
        data = bytes(rng.choice([*common, rng.randrange(256)]) for _ in range(rng.randrange(60)))
        for name, more in (("rmv_events", [1]), ("rmv_events", [2]), ("evf_events", [])):
            outs = np.zeros((2, len(data) // 3, 4), np.int64)
            ends = [getattr(one, name)(data, *more, outs[k]) for k, one in enumerate((core, pure))]
            assert ends[0] == ends[1]
            assert np.array_equal(*outs)


def test_telling_a_replay_or_a_picture_loads_no_reader():
    code = (
        "import sys; from deminer._io import replays, screenshot; head = sys.stdin.buffer.read()\n"
        "print(replays.replay_format(head), screenshot.is_picture(head), *sys.modules)"
    )
    printed = subprocess.run(
        [sys.executable, "-c", code], input=rawvf(), capture_output=True
    ).stdout
    format, is_picture, *loaded = printed.decode().split()
    assert (format, is_picture) == ("rawvf", "False")
    assert {name.rpartition(".")[2] for name in loaded if "_io.replays." in name} == {
        "_headers",
        "_cursor",
    }
    assert not {"chardet", "PIL", "cv2"} & {*loaded}
