"""Loads and saves replays."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, Final, TypeAlias

from deminer._io.atomic import write_whole
from deminer._io.replays import avf, evf, evf_writer, mvf, rawvf, rmv
from deminer._io.replays._headers import FORMATS, WRITTEN_FORMATS, likely_formats
from deminer._io.replays._recording import Name
from deminer._io.replays._replay import Replay
from deminer._kernel.checks import as_choice, show
from deminer._kernel.wording import printable
from deminer.errors import InvalidInput

FilePath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = FilePath | bytes | bytearray | memoryview | BinaryIO

MAX_BYTES: Final = 16 * 2**20
MAX_GAMES: Final = 10_000
_PIECE: Final = 2**16

_READERS: Final = {
    "avf": avf.read,
    "evf": evf.read,
    "evfs": evf.read,
    "mvf": mvf.read,
    "rawvf": rawvf.read,
    "rmv": rmv.read,
}
_SPLITTERS: Final[dict[str, Callable[[bytes], Iterable[bytes]]]] = {
    "evfs": evf.split_set,
    "rawvf": rawvf.split_games,
}
_WRITERS: Final = {"evf": evf_writer.write, "rawvf": rawvf.write}
_SUFFIXES: Final = {f".{name}": name for name in FORMATS} | {".fsvf": "avf"}


def load_replay(
    source: Source, *, format: str | None = None, encoding: str | None = None
) -> Replay:
    """Read the one game of an AVF, RMV, MVF, EVF, EVFS or RAWVF: a path, bytes or a binary file.

    The content tells the format, unless `format` does. `encoding` is that of the player's name,
    which most formats leave to a guess.
    """
    return _load(source, format, encoding, several=False)[0]


def load_replays(
    source: Source, *, format: str | None = None, encoding: str | None = None
) -> list[Replay]:
    """As `load_replay`, but every game of the file: an EVFS or a RAWVF may hold many."""
    return _load(source, format, encoding, several=True)


def dumps_replay(replay: Replay, format: str) -> bytes:
    """The bytes of an "evf" or "rawvf" file."""
    if not isinstance(replay, Replay):
        raise InvalidInput(f"replay must be a Replay, not {show(replay)}")
    data = _WRITERS[as_choice(format, "the format of a replay to write", WRITTEN_FORMATS)](replay)
    _check_size(len(data))  # What is written can be read.
    return data


def save_replay(replay: Replay, path: FilePath, format: str | None = None) -> None:
    """Write a file, whole or not at all, in `format` or else in that which its suffix names."""
    data = dumps_replay(replay, format or Path(path).suffix.lower().removeprefix("."))
    with write_whole(path) as file:
        file.write(data)


def _load(source: Source, format: str | None, encoding: str | None, several: bool) -> list[Replay]:
    formats = [] if format is None else [as_choice(format, "format", FORMATS)]
    _check_encoding(encoding)
    if not isinstance(source, str | os.PathLike):
        return _read(_bytes_of(source), formats, None, encoding, several)
    with (path := Path(source)).open("rb") as file:
        try:
            named = _SUFFIXES.get(path.suffix.lower())
            return _read(_bytes_of(file), formats, named, encoding, several)
        except InvalidInput as error:
            raise InvalidInput(f"{printable(os.fspath(source))}: {error}") from None


def _read(
    data: bytes, formats: list[str], named: str | None, encoding: str | None, several: bool
) -> list[Replay]:
    if not data:
        raise InvalidInput("the replay is empty")
    faults = []
    # A header too damaged to tell by is left to the reader that the file's name suggests.
    for format in formats or chain(likely_formats(data), [named] if named else []):
        try:
            return _read_games(data, format, encoding, several)
        except InvalidInput as error:
            faults.append(f"cannot read this {format.upper()} replay: {error}")
    unknown = "AVF, RMV, MVF, EVF, EVFS or RAWVF replay, or its header is cut off or damaged"
    raise InvalidInput(faults[0] if faults else f"this is no {unknown}")


def _read_games(data: bytes, format: str, encoding: str | None, several: bool) -> list[Replay]:
    games = (
        list(islice(_SPLITTERS[format](data), MAX_GAMES + 1)) if format in _SPLITTERS else [data]
    )
    if not 0 < len(games) <= MAX_GAMES:
        raise InvalidInput(f"it must hold 1 to {MAX_GAMES:,} games")
    if len(games) > 1 and not several:
        raise InvalidInput(f"it holds {len(games):,} games, not one: load_replays reads them all")
    replays = []
    for number, game in enumerate(games, 1):
        try:
            recording = _READERS[format](game)
            if encoding:
                recording = replace(recording, player=Name(recording.player.stored, [encoding]))
            replays.append(Replay(recording, format))
        except InvalidInput as error:
            raise InvalidInput(f"game {number}: " * (len(games) > 1) + str(error)) from None
    return replays


def _bytes_of(source: object) -> bytes:
    data = source
    if hasattr(source, "read") and isinstance(source.read(0), bytes):
        data = bytearray()  # One read of the limit would cost more than all the rest.
        while len(data) <= MAX_BYTES and (piece := source.read(_PIECE)):
            data += piece
    if not isinstance(data, bytes | bytearray | memoryview):
        raise InvalidInput(
            f"a replay is read from a path, bytes or a binary file, not {show(source)}"
        )
    _check_size(memoryview(data).nbytes)
    return bytes(data)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InvalidInput(f"the replay is past the limit of {MAX_BYTES >> 20} MiB")


def _check_encoding(encoding: str | None) -> None:
    try:
        b"\xff".decode("utf-8" if encoding is None else encoding, "replace")
    except (LookupError, TypeError, ValueError):
        raise InvalidInput(f"unknown encoding {show(encoding)}: try one such as 'cp1250'") from None
