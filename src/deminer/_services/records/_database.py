"""The files that hold the records, and how a game gets into them without ever being lost.

A game is first written whole to a file of its own in `pending/`. Whoever next holds the
database's write lock appends it to the journal, reads the journal's new lines into the database,
and only then removes the file. Each step may be repeated, so a kill at any point does no harm;
and a database that is damaged is made again from the journal.
"""

import hashlib
import itertools
import os
import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Final, TypeVar

from deminer._boards.saved_game import field_of, read_versioned
from deminer._io.atomic import write_whole
from deminer._kernel.checks import as_choice, as_int
from deminer._services.records._history import AIDS, LARGEST_COUNT
from deminer._services.records._record import FORMAT, VERSION, Record, read_result
from deminer.errors import InvalidInput
from deminer.level import Level

Result = TypeVar("Result")

SCHEMA_VERSION: Final = 1

_SCHEMA: Final = (
    """CREATE TABLE games (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, finished TEXT NOT NULL,
        level TEXT NOT NULL, kind TEXT NOT NULL, day TEXT, won INTEGER NOT NULL,
        milliseconds INTEGER NOT NULL, clicks INTEGER NOT NULL, bbbv INTEGER NOT NULL,
        aids TEXT NOT NULL, counted INTEGER NOT NULL, board BLOB NOT NULL, record BLOB NOT NULL
    )""",
    "CREATE INDEX by_result ON games (level, kind, counted, aids, won, milliseconds)",
    "CREATE INDEX by_board ON games (board)",
    "CREATE INDEX daily_wins ON games (day) WHERE day IS NOT NULL AND won AND counted",
    "CREATE TABLE shown (board BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE journal (bytes_read INTEGER NOT NULL)",
    "INSERT INTO journal VALUES (0)",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_INSERT: Final = """INSERT OR IGNORE INTO games VALUES (
    NULL, :id, :finished, :level, :kind, :day, :won, :milliseconds, :clicks, :bbbv, :aids,
    :counted, :board, :record
)"""
# The last is what a table that has gone missing gives.
_DAMAGE: Final = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_HASTY_SECONDS, _PATIENT_SECONDS = 1, 30
_HASTY_BYTES: Final = 2**23


class Database:
    """A `hasty` one gives up, rather than wait long for the lock or read a long journal."""

    def __init__(self, folder: Path, hasty: bool) -> None:
        self.path = folder / "records.sqlite"
        self.set_aside: list[Path] = []
        self._journal, self._pending = folder / "records.jsonl", folder / "pending"
        self._hasty = hasty

    @property
    def exists(self) -> bool:
        return any(path.exists() for path in (self.path, self._journal, self._pending))

    def submit(self, record: Record) -> None:
        """Once this returns, the game is safe."""
        self._pending.mkdir(parents=True, exist_ok=True)
        with write_whole(self._pending / f"{time.time_ns():020}-{record.id}.json") as file:
            file.write(record.to_json().encode())

    def ask(self, question: Callable[[sqlite3.Connection], Result]) -> Result:
        """The answer from a database that is sound and up to date."""
        try:
            try:
                return self._ask(question)
            except (sqlite3.DatabaseError, zlib.error, UnicodeError) as error:
                if getattr(error, "sqlite_errorcode", _DAMAGE[0]) & 0xFF not in _DAMAGE:
                    raise
            self._move_aside()
            return self._ask(question)
        except sqlite3.Error as error:
            raise InvalidInput(f"cannot use {self.path}: {error}") from None

    def _ask(self, question: Callable[[sqlite3.Connection], Result]) -> Result:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        seconds = _HASTY_SECONDS if self._hasty else _PATIENT_SECONDS
        with closing(
            sqlite3.connect(self.path, timeout=seconds, isolation_level=None)
        ) as connection:
            if self._is_behind(connection):
                self._catch_up(connection)
            return question(connection)

    def _is_behind(self, connection: sqlite3.Connection) -> bool:
        return (
            self._version(connection) == 0
            or any(self._pending.glob("*.json"))
            or _bytes_read(connection) != self._journal_size()
        )

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > SCHEMA_VERSION:
            raise InvalidInput(f"{self.path} is in version {version}: upgrade deminer")
        return version

    def _journal_size(self) -> int:
        return self._journal.stat().st_size if self._journal.exists() else 0

    def _catch_up(self, connection: sqlite3.Connection) -> None:
        connection.execute("BEGIN IMMEDIATE")
        if self._version(connection) == 0:
            for statement in _SCHEMA:
                connection.execute(statement)
        size, done = self._journal_size(), _bytes_read(connection)
        done = done if done <= size else 0  # Someone has cut the journal or removed it.
        if self._hasty and size - done > _HASTY_BYTES:
            raise InvalidInput(f"{self.path} must be made again, which deminer records will do")
        waiting = sorted(self._pending.glob("*.json"))
        with self._journal.open("a+b") as journal:
            for path in waiting:
                with suppress(FileNotFoundError):  # The last holder of the lock has filed it.
                    # The first line break ends whatever a killed writer left.
                    journal.write(b"\n" + path.read_bytes() + b"\n")
            journal.flush()
            os.fsync(journal.fileno())
            journal.seek(done)
            for line in filter(bytes.strip, journal):
                with suppress(InvalidInput):  # It stays in the journal.
                    _insert(connection, line.strip())
            connection.execute("UPDATE journal SET bytes_read = ?", [journal.tell()])
        connection.execute("COMMIT")
        for path in waiting:
            with suppress(OSError):
                path.unlink()

    def _move_aside(self) -> None:
        names = (self.path.with_name(f"damaged-{n}.sqlite") for n in itertools.count(1))
        aside = next(name for name in names if not name.exists())
        with suppress(FileNotFoundError):
            Path(f"{self.path}-journal").rename(f"{aside}-journal")
        with suppress(FileNotFoundError):
            self.set_aside.append(self.path.rename(aside))


def board_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


def has_board(connection: sqlite3.Connection, key: bytes) -> bool:
    return bool(connection.execute("SELECT 1 FROM games WHERE board = ?", [key]).fetchone())


def _bytes_read(connection: sqlite3.Connection) -> int:
    done = connection.execute("SELECT max(bytes_read) FROM journal").fetchone()[0]
    if not isinstance(done, int) or done < 0:
        raise sqlite3.DatabaseError("its place in the journal is lost")
    return done


def _insert(connection: sqlite3.Connection, line: bytes) -> None:
    stored = read_versioned(line, FORMAT, VERSION)
    row, key = read_result(stored), board_key(str(field_of(stored, "board")))
    if not isinstance(listed := field_of(stored, "aids"), list):
        raise InvalidInput("a game's aids must be a list")
    aids = {as_choice(aid, "an aid", AIDS) for aid in listed}
    if "take-back" not in aids and has_board(connection, key):
        aids.add("seen before")
    row |= {
        "finished": row["finished"].isoformat(),
        "day": row["day"] and row["day"].isoformat(),
        "level": str(Level.parse(field_of(stored, "level"))),
        "bbbv": as_int(field_of(stored, "bbbv"), "bbbv", 0, LARGEST_COUNT),
        "aids": ",".join(aid for aid in AIDS if aid in aids),
        "counted": "take-back" not in aids,  # The loss before it has been counted.
        "board": key,
        "record": zlib.compress(line),
    }
    connection.execute(_INSERT, row)
