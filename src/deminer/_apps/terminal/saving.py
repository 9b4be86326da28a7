"""The saved games, in the user's state folder. docs/playing.md describes the files."""

import itertools
import os
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path

from deminer._io.atomic import write_whole
from deminer._io.folders import user_folder
from deminer._services.playing import stored
from deminer._services.playing.attempt import Attempt
from deminer._services.playing.stored import FORMAT as FORMAT
from deminer._services.playing.stored import VERSION as VERSION
from deminer.errors import InvalidInput
from deminer.level import Level


def save_path() -> Path:
    """Where the game that was saved last is kept. The earlier ones lie beside it."""
    return user_folder("STATE") / "game.json"


def saved_files() -> list[Path]:
    """The latest first."""
    latest, ages = save_path(), {}
    for path in [latest, *latest.parent.glob("game-*.json")]:
        with suppress(FileNotFoundError, NotADirectoryError):
            ages[path] = path == latest, path.stat().st_mtime_ns, path.name
    return sorted(ages, key=ages.__getitem__, reverse=True)


def read(path: Path) -> Attempt:
    """The game in one of `saved_files`, with its clock stopped."""
    try:
        return stored.read(path.read_bytes())
    except InvalidInput as error:
        raise InvalidInput(f"{path} is damaged or too new, and has been kept: {error}") from None


def latest(level: Level | None = None) -> Attempt | None:
    """The last game, of that level or of any, that can be read."""
    for path in saved_files():
        with suppress(InvalidInput, OSError):
            attempt = read(path)
            if level in (None, attempt.game.level):
                return attempt
    return None


def load(which: int | Level = 1) -> Attempt:
    """Resume the last game of a level, or a game by its place in `saved_files`, from 1."""
    files = saved_files()
    if not files:
        raise InvalidInput(f"there is no saved game to resume at {save_path()}")
    if isinstance(which, Level):
        attempt = latest(which)
    else:
        attempt = read(files[which - 1]) if 1 <= which <= len(files) else None
    if attempt is None:
        raise InvalidInput(f"there is no saved game {which}: deminer play --saved lists them")
    attempt.resume_clock()
    return attempt


def save(attempt: Attempt) -> Path | None:
    """Save a game, in place of its own earlier save and of no other.

    If the last save cannot be read it is set aside, at the path returned. No step writes over a
    file, so two terminals that close together lose nothing.
    """
    save_path().parent.mkdir(parents=True, exist_ok=True)
    path, data = _unused_path(), stored.write(attempt).encode()
    with write_whole(path) as file:
        file.write(data)
    forget(attempt, but=path)
    attempt.saved_as = data
    aside = _make_way()
    with suppress(OSError):  # Then it is resumed from where it is.
        _move_unless_taken(path, save_path())
    return aside


def forget(attempt: Attempt, but: Path | None = None) -> None:
    """Remove the save that this game came from, unless another terminal has played on from it."""
    if attempt.saved_as is None:
        return
    for path in saved_files():
        with suppress(OSError):
            if path != but and path.read_bytes() == attempt.saved_as:
                path.unlink()
                break
    attempt.saved_as = None


def _make_way() -> Path | None:
    path = save_path()
    with suppress(OSError):
        try:
            read(path)
        except InvalidInput:
            names = (path.with_name(f"damaged-{number}.json") for number in itertools.count(1))
            return path.rename(next(name for name in names if not name.exists()))
        path.rename(_unused_path())
    return None


def _move_unless_taken(path: Path, target: Path) -> None:
    if sys.platform == "win32":
        path.rename(target)
    else:  # Here a rename would write over a game that has come first.
        os.link(path, target)
        path.unlink()


def _unused_path() -> Path:
    return save_path().with_name(f"game-{time.time_ns()}-{secrets.token_hex(4)}.json")
