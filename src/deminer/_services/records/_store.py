"""What can be asked of the records."""

import datetime
import os
import sqlite3
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

from deminer._boards.generation import as_day
from deminer._io.folders import user_folder
from deminer._kernel.checks import as_choice, as_int
from deminer._services.records._database import Database, Result, board_key, has_board
from deminer._services.records._history import AIDS, LARGEST_COUNT, Aid
from deminer._services.records._record import KINDS, Kind, Record
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.level import Level, LevelLike

_ENTRY: Final = "SELECT number, finished, level, kind, won, milliseconds, clicks, bbbv, aids"
_RANKED_WINS: Final = "level = ? AND kind = ? AND counted = 1 AND aids = '' AND won = 1"


@dataclass(frozen=True, slots=True)
class Entry:
    """A game without its moves. `number` counts from 1, and a game with no `aids` is ranked."""

    number: int
    finished: datetime.datetime
    level: Level
    kind: Kind
    won: bool
    milliseconds: int
    clicks: int
    bbbv: int
    aids: tuple[Aid, ...]


@dataclass(frozen=True, slots=True)
class Standing:
    """The games of one level and kind. The best time is that of a ranked one."""

    level: Level
    kind: Kind
    games: int
    won: int
    ranked: int
    ranked_won: int
    best_milliseconds: int | None


@dataclass(frozen=True, slots=True)
class Streak:
    """Days in a row whose daily board was won. `current` lasts until a whole day is missed."""

    current: int
    longest: int
    won_today: bool


class Records:
    """The games in `folder`, by default the user's own. Nothing is held open between calls.

    `hasty` is for use during play: a call raises rather than wait over a second or so.
    """

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, *, hasty: bool = False
    ) -> None:
        self.folder = user_folder("DATA") if folder is None else Path(folder)
        self._database = Database(self.folder, hasty)

    @property
    def set_aside(self) -> list[Path]:
        """The damaged databases that calls on this object have replaced."""
        return self._database.set_aside

    def add(self, record: Record) -> Entry | None:
        """Keep a game. None means that it is safe, but must wait for the database to be usable."""
        self._database.submit(record)
        try:
            return next(iter(self._entries("WHERE id = ?", record.id)), None)
        except (InvalidInput, OSError):
            return None

    def show(self, board: Board) -> bool:
        """Note that the player is shown this board. Returns whether that is for the first time."""
        key = board_key(str(Board(board.mask)))

        def note(connection: sqlite3.Connection) -> bool:
            added = connection.execute("INSERT OR IGNORE INTO shown VALUES (?)", [key]).rowcount
            return bool(added) and not has_board(connection, key)

        return self._database.ask(note)

    def game(self, number: int | None = None) -> Record:
        """The game of an entry's number, or the last."""
        wanted = "(SELECT max(number) FROM games)"
        if number is not None:
            wanted = str(as_int(number, "a game's number", 1, LARGEST_COUNT))
        query = f"SELECT record, instr(aids, 'seen before') FROM games WHERE number = {wanted}"
        for text, was_seen in self._rows(lambda data, seen: (zlib.decompress(data), seen), query):
            record = Record.from_json(text)
            if was_seen:  # Only the database can know it.
                record.history.aids.add("seen before")
            return record
        raise InvalidInput(
            "no game has been finished yet: deminer play keeps each one"
            if number is None
            else f"there is no game {number} in the records"
        )

    def standings(self, level: LevelLike | None = None) -> list[Standing]:
        """One for each level and kind that has been played, the smallest level first."""
        where, values = _of_level(level)
        found = self._rows(
            _standing,
            "SELECT level, kind, count(*), sum(won), sum(aids = ''), sum(aids = '' AND won), "
            "min(CASE WHEN aids = '' AND won THEN milliseconds END) "
            f"FROM games INDEXED BY by_result WHERE counted AND {where} GROUP BY level, kind",
            *values,
        )
        return sorted(
            found, key=lambda s: (s.level.cells, s.level.mines, s.level.width, KINDS.index(s.kind))
        )

    def best(self, level: LevelLike, kind: Kind = "standard", most: int = 10) -> list[Entry]:
        """The quickest ranked wins."""
        kind, most = as_choice(kind, "kind", KINDS), _as_most(most)
        order = "ORDER BY milliseconds, number LIMIT ?"
        return self._entries(f"WHERE {_RANKED_WINS} {order}", str(Level.parse(level)), kind, most)

    def latest(self, level: LevelLike | None = None, most: int = 10) -> list[Entry]:
        (where, values), most = _of_level(level), _as_most(most)
        numbers = f"SELECT number FROM games WHERE {where} ORDER BY number DESC LIMIT ?"
        return self._entries(f"WHERE number IN ({numbers}) ORDER BY number DESC", *values, most)

    def streak(self, today: datetime.date | None = None) -> Streak:
        """As of `today`, by default in UTC."""
        days = self._rows(
            datetime.date.fromisoformat,
            "SELECT DISTINCT day FROM games WHERE day IS NOT NULL AND won AND counted",
        )
        runs: dict[int, int] = {}
        for day in sorted(day.toordinal() for day in days):
            runs[day] = runs.get(day - 1, 0) + 1
        now = as_day(today).toordinal()
        return Streak(
            runs.get(now, runs.get(now - 1, 0)), max(runs.values(), default=0), now in runs
        )

    def _entries(self, clauses: str, *values: object) -> list[Entry]:
        return self._rows(_entry, f"{_ENTRY} FROM games {clauses}", *values)

    def _rows(self, make: Callable[..., Result], query: str, *values: object) -> list[Result]:
        def read(connection: sqlite3.Connection) -> list[Result]:
            rows = connection.execute(query, values).fetchall()
            try:
                return [make(*row) for row in rows]
            except (ValueError, TypeError):  # SQLite has no checksums, and lets such damage by.
                raise sqlite3.DatabaseError("a game's row is damaged") from None

        return self._database.ask(read) if self._database.exists else []


def _as_most(most: int) -> int:
    return as_int(most, "most", 0, LARGEST_COUNT)


def _of_level(level: LevelLike | None) -> tuple[str, list[str]]:
    return ("1", []) if level is None else ("level = ?", [str(Level.parse(level))])


def _standing(level: str, kind: str, *figures: Any) -> Standing:
    games, won, ranked, ranked_won = map(int, figures[:-1])
    best = None if figures[-1] is None else int(figures[-1])
    name = as_choice(kind, "kind", KINDS)
    return Standing(Level.parse(level), name, games, won, ranked, ranked_won, best)


def _entry(number: int, finished: str, level: str, kind: str, won: int, *rest: Any) -> Entry:
    milliseconds, clicks, bbbv = map(int, rest[:-1])
    aids = tuple(as_choice(aid, "an aid", AIDS) for aid in str(rest[-1]).split(",") if aid)
    when, name = datetime.datetime.fromisoformat(finished), as_choice(kind, "kind", KINDS)
    return Entry(
        number, when, Level.parse(level), name, bool(won), milliseconds, clicks, bbbv, aids
    )
