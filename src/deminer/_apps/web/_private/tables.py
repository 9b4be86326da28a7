"""The browser's games, each kept in a file of its own. docs/browser.md describes the files."""

import json
import secrets
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from deminer._apps.web import _limits
from deminer._boards.saved_game import field_of, read_versioned
from deminer._io.atomic import write_whole
from deminer._io.folders import user_folder
from deminer._kernel.checks import as_int
from deminer._services.playing import stored
from deminer._services.playing.attempt import Attempt
from deminer.errors import InvalidInput

FORMAT: Final = "deminer-browser-game"
VERSION: Final = 1


@dataclass(slots=True)
class Table:
    """One game. `standing` is what the records said of it, and `trouble` why it is not saved."""

    id: str
    attempt: Attempt
    standing: str = ""
    saved_clicks: int = 0
    trouble: str = ""
    lock: threading.Lock = field(default_factory=threading.Lock)


class Tables:
    """One thread does the writing, in order, so that a click need not wait for the disk."""

    def __init__(self) -> None:
        self._tables: dict[str, Table] = {}  # the one that was last played comes last
        self._lock, self._scribe = threading.RLock(), ThreadPoolExecutor(1, "deminer-scribe")
        with suppress(OSError, RuntimeError):  # `Path.home` raises the last if there is none.
            for path in sorted(_folder().glob("*.json"), key=lambda path: path.stat().st_mtime_ns):
                with suppress(InvalidInput, OSError):  # It is left as it is.
                    self._tables[path.stem] = _read(path)

    def find(self, name: object) -> Table | None:
        """A request's name is looked up, and never made into a path."""
        return self._tables.get(name) if isinstance(name, str) else None

    def latest_first(self) -> list[Table]:
        with self._lock:
            return list(reversed(self._tables.values()))

    def add(self, attempt: Attempt) -> Table:
        """Past the limit, the oldest game goes: one with nothing to lose, if there is one."""
        table = Table(secrets.token_hex(8), attempt)
        with self._lock:
            if len(self._tables) >= _limits.SAVED_GAMES:
                self.remove(min(self._tables.values(), key=lambda old: old.attempt.in_progress))
            self._tables[table.id] = table
        self.save(table).result()
        return table

    def remove(self, table: Table) -> None:
        with self._lock:
            self._tables.pop(table.id, None)
            self._scribe.submit(lambda: _path(table).unlink(missing_ok=True))

    def save(self, table: Table, pause: float = 0) -> Future[None]:
        """The caller holds the table's lock. The writing waits for `pause` seconds."""
        attempt = table.attempt
        play = json.loads(stored.write(attempt))
        head = {"format": FORMAT, "version": VERSION, "standing": table.standing}
        text = json.dumps(head | {"record": attempt.record_number, "play": play})
        with self._lock:
            if self._tables.pop(table.id, None):
                self._tables[table.id] = table
            return self._scribe.submit(self._write, table, text, attempt.clicks, pause)

    def _write(self, table: Table, text: str, clicks: int, pause: float) -> None:
        if table.id not in self._tables or clicks < table.attempt.clicks:  # A later save follows.
            return
        time.sleep(pause)
        try:
            _folder().mkdir(parents=True, exist_ok=True)
            with write_whole(_path(table)) as file:
                file.write(text.encode())
        except (OSError, RuntimeError) as error:
            table.trouble = f"This game cannot be saved: {error}."
        else:
            table.saved_clicks, table.trouble = clicks, ""


def _folder() -> Path:
    return user_folder("STATE") / "browser"


def _path(table: Table) -> Path:
    return _folder() / f"{table.id}.json"


def _read(path: Path) -> Table:
    saved = read_versioned(path.read_bytes(), FORMAT, VERSION)
    attempt, number = stored.read(json.dumps(field_of(saved, "play")).encode()), saved.get("record")
    attempt.record_number = None if number is None else as_int(number, "record", 1)
    attempt.is_recorded = attempt.game.over
    return Table(path.stem, attempt, str(field_of(saved, "standing")), attempt.clicks)
