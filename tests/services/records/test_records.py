import datetime
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from deminer import Board, Game, InvalidInput
from deminer._services.records import History, Streak, TakeBack, _files, _store
from deminer.records import Record, Records
from deminer.replays import TimedMove, load_replay
from tests import DATA

SAMPLE = (DATA / "record-v2.json").read_text()


def game(place, *aids, milliseconds=1000, won=True, **keywords):
    """On a board of one row, with its mine at `place`."""
    board = Board([[col == place for col in range(40)]])
    last = 39 if won else place
    moves = [TimedMove(time, "reveal", (0, col)) for time, col in ((0, 0), (milliseconds, last))]
    history = History(None, moves, set(aids))
    return Record(board, history, won=won, milliseconds=milliseconds, clicks=2, **keywords)


@pytest.fixture
def records():
    return Records()


def total(records):
    return sum(standing.games for standing in records.standings())


def test_asking_makes_no_files(records, command):
    assert (records.standings(), records.streak()) == ([], Streak(0, 0, False))
    assert "No game" in command("records").out
    assert not records.folder.exists()


def test_only_unaided_games_on_new_boards_are_ranked(records):
    records.add(game(2, milliseconds=900))
    records.add(game(3, milliseconds=700))
    records.add(game(4, won=False, milliseconds=5))
    records.add(game(4, "take-back", milliseconds=6))
    records.add(game(5, "hint", milliseconds=7))
    records.add(game(6, kind="no guess", milliseconds=8))
    assert records.add(game(2, milliseconds=9)).aids == ("seen before",)
    assert records.game().to_replay().mode == "known board"
    assert [
        (each.kind, each.games, each.won, each.ranked, each.ranked_won, each.best_milliseconds)
        for each in records.standings("40x1/1")
    ] == [("standard", 4, 3, 3, 2, 700), ("no guess", 1, 1, 1, 1, 8)]
    assert [entry.number for entry in records.best("40x1/1")] == [2, 1]
    assert [entry.number for entry in records.latest(most=2)] == [7, 6]
    assert records.standings("expert") == []


def test_the_best_efficiency_is_that_of_a_ranked_win(records, command):
    for record, clicks in ((game(2), 4), (game(3), 3), (game(4), 3), (game(5, "hint"), 2)):
        records.add(replace(record, clicks=clicks))
    records.add(replace(game(6, won=False), clicks=1))
    records.add(game(7, won=False, kind="hard"))
    assert [each.best_efficiency for each in records.standings()] == [2 / 3, None]
    assert [entry.number for entry in records.most_efficient("40x1/1")] == [2, 3, 1]
    told = json.loads(command("records", "40x1/1", "--json").out)
    assert told["most_efficient"]["standard"][0]["efficiency"] == 2 / 3
    assert command("records").out.splitlines()[1].endswith(" 67%")


def test_the_daily_streak(records):
    def day(number):
        return datetime.date(2025, 2, 26) + datetime.timedelta(number)

    for number in (0, 1, 2, 3, 5, 6):
        records.add(game(2 + number, day=day(number)))
    records.add(game(20, day=day(4), won=False))
    records.add(game(20, "take-back", day=day(4)))
    assert [records.streak(day(n)) for n in (6, 7, 8)] == [
        Streak(2, 4, True),
        Streak(2, 4, False),
        Streak(0, 4, False),
    ]


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_of_a_record_is_read(version):
    record = Record.from_json((DATA / f"record-v{version}.json").read_text())
    assert record.to_json() == SAMPLE.strip()
    assert TakeBack(2500) in record.history.events
    assert record.history.played(record.board).state == "won"


def test_version_1_of_the_index_is_read(records):
    records.folder.mkdir(parents=True)
    with closing(sqlite3.connect(records.folder / "index-v1.sqlite")) as connection:
        connection.executescript((DATA / "index-v1.sql").read_text())
    records.add(game(2))
    assert (records.game(1), records.set_aside) == (Record.from_json(SAMPLE), [])


def test_efficiency_is_ranked_by_an_index_that_an_older_file_gains(records, monkeypatch):
    records.add(game(2))
    connect, asked = sqlite3.connect, []

    def traced(*arguments, **options):
        (connection := connect(*arguments, **options)).set_trace_callback(asked.append)
        return connection

    with closing(connect(records.folder / "index-v1.sqlite")) as other:
        other.execute("DROP INDEX by_efficiency")
    monkeypatch.setattr(sqlite3, "connect", traced)
    [best], [tally] = records.most_efficient("40x1/1"), records.standings()
    assert tally.best_efficiency == best.efficiency
    with closing(connect(records.folder / "index-v1.sqlite")) as other:
        queries = [query for query in asked if "DESC" in query and query.startswith("SELECT")]
        plans = [str(other.execute(f"EXPLAIN QUERY PLAN {query}").fetchall()) for query in queries]
    assert ["by_efficiency" in plan and "B-TREE" not in plan for plan in plans] == [True, True]


@pytest.mark.parametrize("value", [None, -1, "x", [], [[]], [[0, "take-back"]], {}, 1.5])
def test_a_damaged_record_is_refused_and_does_not_hold_the_others_up(records, value):
    stored = json.loads(SAMPLE)
    records.folder.mkdir(parents=True)
    lines = [json.dumps(stored | {name: value}) for name in stored]
    (records.folder / "games.jsonl").write_text("\n".join(lines))
    refused = 0
    for line in lines:
        try:
            record = Record.from_json(line)
            record.history.played(record.board)
        except InvalidInput:
            refused += 1
    assert refused > 7
    assert records.add(game(2)).won


def test_games_that_end_at_once_are_all_kept(records):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda place: Records().add(game(place)), range(2, 18)))
    assert (total(records), list(records.save_files())) == (16, [])


@pytest.mark.parametrize("step", ["_files.os.fsync", "_index._insert", "_store.Path.unlink"])
def test_a_write_that_is_cut_short_loses_nothing_and_doubles_nothing(records, monkeypatch, step):
    def stop(*arguments):
        raise KeyboardInterrupt

    records.add(game(2))
    records.save_file("waiting").write(game(3))
    with (records.folder / "games.jsonl").open("ab") as journal:
        journal.write(game(3).to_json().encode()[:99])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(f"deminer._services.records.{step}", stop)
        records.standings()
    assert total(records) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:5000],
        lambda data: b"junk" * 2000,
        lambda data: data[:4096] + bytes(len(data) - 4096),
        lambda data: data[:18] + b"\xff" + data[19:],
        lambda data: data.replace(b"x\x9c", b"x\x00"),
    ],
)
def test_a_damaged_database_is_made_again(records, damage):
    first = game(2)
    records.add(first)
    path = records.folder / "index-v1.sqlite"
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert records.game(1) == first
    assert records.add(game(3)).number == 2
    assert [aside.read_bytes() for aside in records.set_aside] == [damaged] * bool(damaged)
    assert records.add(game(2)).aids == ("seen before",)


def test_a_damaged_index_is_opened_by_many_at_once(records):
    records.add(game(2))
    for _ in range(10):
        (records.folder / "index-v1.sqlite").write_bytes(b"junk" * 2000)
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(total, [Records() for _ in range(4)])) == [1] * 4


@pytest.mark.parametrize(
    "column", ["finished", "level", "kind", "day", "milliseconds", "bbbv", "aids", "record"]
)
def test_damage_that_sqlite_does_not_notice_is_mended_too(records, command, column):
    records.add(game(2, day=datetime.date(2026, 1, 2)))
    asked = [("records", "--json"), ("records", "40x1/1"), ("review", "--last")]
    before = [command(*words).out for words in asked]
    with closing(
        sqlite3.connect(records.folder / "index-v1.sqlite", isolation_level=None)
    ) as other:
        other.execute(f"UPDATE games SET {column} = '2O26'")
    assert [command(*words).out for words in asked] == before
    assert (records.folder / "damaged/index-v1-1.sqlite").exists()


@pytest.mark.parametrize("wrong", [{"kind": ["easy"]}, {"kind": "simple"}, {"most": [1]}])
def test_a_wrong_argument_is_not_taken_for_damage(records, wrong):
    records.add(game(2))
    with pytest.raises(InvalidInput, match=next(iter(wrong))):
        records.best("40x1/1", **wrong)
    assert records.set_aside == []


def test_a_busy_index_or_folder_makes_a_game_wait(records, monkeypatch):
    records.add(game(2))
    monkeypatch.setattr(_store, "_HASTY_SECONDS", 0)
    with closing(sqlite3.connect(records.folder / "index-v1.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert Records(hasty=True).add(game(3)) is None
    with _files.locked(records.folder, 0):
        assert Records(hasty=True).add(game(4)) is None
    assert (total(records), records.set_aside) == (3, [])


def test_a_record_from_a_newer_release_stays_in_the_journal(records):
    records.folder.mkdir(parents=True)
    newer = SAMPLE.replace('"version":2', '"version":3')
    (records.folder / "games.jsonl").write_text(newer)
    assert records.add(game(2)).number == 1
    assert newer in (records.folder / "games.jsonl").read_text()


def test_a_game_in_progress_is_not_added(records):
    with pytest.raises(InvalidInput, match="not finished"):
        records.add(game(2, finished=None))


@pytest.mark.parametrize("kept", [None, 0, 0.5, 0.75])
def test_a_lost_or_cut_journal_gets_its_games_back_in_order(records, kept):
    games = [game(2, won=False), game(3), game(2)]
    for each in games[:2]:
        records.add(each)
    journal = records.folder / "games.jsonl"
    if kept is None:
        journal.unlink()
    else:
        os.truncate(journal, int(journal.stat().st_size * kept))
    records.add(games[2])
    (records.folder / "index-v1.sqlite").unlink()
    assert [records.game(number).id for number in (1, 2, 3)] == [each.id for each in games]
    assert records.latest()[0].aids == ("seen before",)


def test_lines_that_cannot_be_read_are_reported_until_they_are_mended(records, command):
    records.add(game(2))
    journal = records.folder / "games.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b"won", b"w\0n"))
    (records.folder / "index-v1.sqlite").unlink()
    records.add(game(3))
    assert f"1 line of {journal} could not be read" in command("records").err
    journal.write_bytes(journal.read_bytes().replace(b"w\0n", b"won"))
    assert (command("records").err, total(records)) == ("", 2)


def test_junk_in_a_lock_stops_nothing(records):
    records.add(game(2))
    for name in ("lock", "playing/lock"):
        (records.folder / name).write_text("junk" * 2000)
    assert records.add(game(3)).number == 2


@pytest.mark.skipif(os.name != "posix", reason="needs a user whom permissions bind")
def test_a_lock_that_cannot_be_written_is_named_unless_the_folder_is_only_read(records):
    def run():
        bound = ["setpriv", "--bounding-set", "-dac_override"] * (os.geteuid() == 0)
        if bound and not shutil.which("setpriv"):
            pytest.skip("root can write any file")
        words = [*bound, sys.executable, "-m", "deminer", "records"]
        return subprocess.run(words, capture_output=True, text=True)

    records.add(game(2))
    (lock := records.folder / "lock").chmod(0o444)
    assert f"{lock}: Permission denied" in run().stderr
    records.folder.chmod(0o555)
    assert "40x1/1" in run().stdout


def test_the_last_games_name_their_kind(records, command):
    records.add(game(2, day=datetime.date(2026, 1, 2)))
    records.add(game(3, "hint", kind="hard"))
    best, last = command("records", "40x1/1").out.split("Last games")
    assert ("  daily\n" in last, "  hard, hint\n" in last, "  daily\n" in best) == (
        True,
        True,
        False,
    )


def test_the_command(records, command):
    records.add(game(2, milliseconds=1234))
    records.add(game(3, "hint", won=False))
    assert command("records").out.splitlines()[1].split() == (
        ["40x1/1", "2", "1", "50.0%", "1", "100.0%", "1.23", "s", "100%"]
    )
    assert "  hint\n" in command("records", "40x1/1").out
    found = json.loads(command("records", "40x1/1", "--json").out)
    assert (found["standings"][0]["win_rate"], found["best"]["standard"][0]["number"]) == (0.5, 1)
    assert "blunder" in command("review", "--last").out
    assert "won in 1.23 s" in command("review", "--game", 1).out
    assert "no game 3" in command("review", "--game", 3).err


def test_a_game_is_exported_as_far_as_a_replay_holds_it(records, command, tmp_path):
    record = Record.from_json(SAMPLE)
    records.add(record)
    assert "take-backs" in command("records", "--export", tmp_path / "a.evf").err
    replay = load_replay(tmp_path / "a.evf")
    assert (replay.won, replay.mode, list(replay.moves[1:])) == (
        True,
        "cheat",
        record.history.moves,
    )

    plain = game(20)
    opened = Game(plain.board).position.with_cell((0, 19), 1).with_cell((0, 21), 1)
    records.add(replace(plain, history=replace(plain.history, given=opened)))
    assert ".json file" in command("records", "--export", tmp_path / "b.evf").err
    assert command("records", "--export", tmp_path / "b.json").status == 0
    assert "won" in command("review", tmp_path / "b.json").out


def test_a_game_s_aids_stay_in_their_column(records, command, monkeypatch):
    records.add(game(2, "hint", "probabilities", "take-back", "chosen board", won=False))
    records.add(game(3, kind="no guess"))
    monkeypatch.setenv("COLUMNS", "80")
    out = command("records", "40x1/1").out
    assert (max(map(len, out.splitlines())) <= 80, "take-back" in out) == (True, True)
