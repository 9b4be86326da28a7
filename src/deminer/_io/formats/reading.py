"""Reads boards and positions from files, links and game IDs."""

import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, BinaryIO, TypeAlias

from deminer._io.formats import _detect, table
from deminer._io.formats._games import CapturedGame
from deminer._io.formats.source import NO_AIM, Aim, Source, check_length
from deminer._kernel.checks import show
from deminer._kernel.sides import SIDES, Cut, CutLike
from deminer._text import form, reader
from deminer._text.arrays import GameArrays
from deminer._text.told import Kind, MinesLike, SymbolsLike, Told, as_told
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.position import Position

if TYPE_CHECKING:
    from deminer._io.replays import Replay
    from deminer._io.screenshot import Reading

Origin: TypeAlias = str | os.PathLike[str] | IO[Any]


@dataclass(frozen=True, slots=True)
class Contents:
    """One game of a file. `main` is the one of `board` and `position` that `load` gives.

    `note` says in a line what the reader had to work out, if anything. `states_cut` is whether the
    file, its picture or the caller said which sides are cut, even if none is. `replay` and
    `reading` are there for a recorded game and for a screenshot.
    """

    main: Board | Position
    board: Board | None
    position: Position | None
    format: str
    note: str = field(default="", kw_only=True, compare=False)
    states_cut: bool = field(default=False, kw_only=True, compare=False)
    replay: "Replay | None" = field(default=None, kw_only=True, compare=False, repr=False)
    reading: "Reading | None" = field(default=None, kw_only=True, compare=False, repr=False)

    @property
    def assumed_cut(self) -> Cut:
        """Where a position with no total must be taken to go on, as nothing shows that it ends."""
        if self.position is None or self.position.mines is not None or self.states_cut:
            return ()
        return SIDES


def load(
    path: Origin,
    *,
    format: str | None = None,
    kind: Kind | None = None,
    mines: MinesLike = None,
    cut: CutLike = None,
    symbols: SymbolsLike = None,
) -> Board | Position:
    """The board or position in a file, an open file, a link or a game ID.

    The format is told from the content unless it is given. A file that holds both gives its
    position, or its board with `kind="board"`. `mines` is the total, for a file that lacks it, or
    "unknown"; `cut` names the sides past which the board goes on. `symbols`, such as
    "#=covered .=blank x=flag", settles those that the rules of the game leave in doubt.
    A replay gives its board, and a screenshot its position, with a warning if it is in doubt.
    """
    games = read(path, format=format, kind=kind, mines=mines, cut=cut, symbols=symbols)
    return _main(only(games))


def loads(
    data: str | bytes,
    *,
    format: str | None = None,
    kind: Kind | None = None,
    mines: MinesLike = None,
    cut: CutLike = None,
    symbols: SymbolsLike = None,
) -> Board | Position:
    """As `load`, from a file's text or bytes."""
    games = read(_as_file(data), format=format, kind=kind, mines=mines, cut=cut, symbols=symbols)
    return _main(only(games))


def load_all(
    path: Origin,
    *,
    format: str | None = None,
    kind: Kind | None = None,
    mines: MinesLike = None,
    cut: CutLike = None,
    symbols: SymbolsLike = None,
) -> list[Board | Position]:
    """As `load`, for a file that may hold several."""
    games = read(path, format=format, kind=kind, mines=mines, cut=cut, symbols=symbols)
    return list(map(_main, games))


def read(
    origin: Origin,
    *,
    format: str | None = None,
    kind: str | None = None,
    mines: int | str | None = None,
    mines_left: int | None = None,
    cut: CutLike = None,
    symbols: SymbolsLike = None,
    needs_total: bool = True,
    aim: Aim = NO_AIM,
) -> Iterator[Contents]:
    """Each game of a file in turn. `mines_left` is the total less the position's flags.

    Unless it `needs_total`, a position whose total is given nowhere is a fragment.
    """
    told = as_told(kind, mines, mines_left, cut, symbols)
    entry = None if format is None else table.for_reading(format)
    with _opened(origin) as file:
        source = Source(file, told, aim)
        name, games = _games(source, entry)
        if aim != NO_AIM and name != "screenshot":
            raise InvalidInput(f"--box, --shape and --set are for a screenshot, and this is {name}")
        game = None
        for game in games:
            source.spend(game.shape[0] * game.shape[1])
            yield _as_contents(game, name if entry else game.format or name, told, needs_total)
        if game is None:
            raise InvalidInput(f"no board or position in the {name} format was found")


def only(games: Iterable[Contents]) -> Contents:
    first, *others = islice(games, 2)
    if others:
        raise InvalidInput(
            "there are several boards or positions: "
            "pick one with deminer convert --item, or use load_all in Python"
        )
    return first


def _main(contents: Contents) -> Board | Position:
    if contents.reading and contents.note:
        warnings.warn(f"the screenshot is in doubt: {contents.note}", stacklevel=3)
    return contents.main


def _games(source: Source, entry: table.Format | None) -> tuple[str, Iterator[GameArrays]]:
    if source.told.symbols:
        if entry is not None and entry.name != "text":
            raise InvalidInput(f"{entry.name} has symbols of its own, so none can be given")
        if _detect.binary_format(source):
            raise InvalidInput("this is no text, so no symbols can be given")
        return "text", reader.read(source.text, source.told)
    return _detect.read_any(source) if entry is None else (entry.name, entry.read(source))


def _as_contents(game: GameArrays, format: str, told: Told, needs_total: bool) -> Contents:
    replay, shot = (game.replay, game.reading) if isinstance(game, CapturedGame) else (None, None)
    if shot:  # The screenshot's reader has weighed what the caller said.
        seen = shot.position
        return Contents(seen, None, seen, format, note=game.note, states_cut=True, reading=shot)
    board = None if game.mask is None else Board(game.mask, game.first_click)
    is_board = game.cells is None or (game.board_first and not told.is_fragment)
    kind = told.kind or ("board" if is_board else "position")
    if kind == "board" and board is None:
        raise InvalidInput(form.NOT_A_BOARD)
    position, mines = None, told.mines
    if game.cells is not None:
        mines, cut = form.total_and_cut(game, told)
    if board is not None and mines not in (None, board.level.mines):
        if kind == "board":
            raise InvalidInput(f"the board has {board.level.mines} mines, not {show(mines)}")
        board = None
    if game.cells is not None and (
        form.says_total(game, told) or (kind == "position" and not needs_total)
    ):
        position = Position(game.cells, mines, cut)
    main = board if kind == "board" else position
    if main is not None:
        states_cut = told.cut is not None or game.cut is not None
        return Contents(
            main, board, position, format, note=game.note, states_cut=states_cut, replay=replay
        )
    if game.cells is None:
        raise InvalidInput(form.NOT_A_POSITION)
    raise InvalidInput(
        "the position does not say how many mines there are: "
        "give the total with --mines, or --mines unknown (mines= in Python)"
    )


@contextmanager
def _opened(origin: Origin) -> Iterator[BinaryIO]:
    """A seekable binary file."""
    if not isinstance(origin, str | os.PathLike):
        if not hasattr(origin, "read"):
            raise InvalidInput(f"expected a path, a link or a game ID, not {show(origin)}")
        yield _read_stream(origin)
    elif isinstance(origin, str) and _is_link(origin):
        yield _as_file(origin)
    else:
        with as_path(origin).open("rb") as file:
            is_on_disk = Path(origin).is_file() and Path(origin).stat().st_size > 0
            yield file if is_on_disk else _read_stream(file)


def as_path(path: object) -> Path:
    try:
        if b"\0" not in os.fsencode(path):  # type: ignore[arg-type]
            return Path(path)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        pass
    raise InvalidInput(f"{show(path)} is not a path")


def _is_link(word: str) -> bool:
    if os.path.lexists(word):  # Unlike pathlib's, this takes a word too long for a name.
        return False
    if _detect.is_link(Source(_as_file(word), Told())):
        return True
    if re.match("https?://", word):
        raise InvalidInput("the link holds no board or position, and deminer downloads nothing")
    if "\n" in word:
        raise InvalidInput("this is text, not a path: pass it to loads, or on standard input")
    return False


def _read_stream(stream: IO[Any]) -> BinaryIO:
    # A terminal gives its end once, and `read` would take it and then wait for another.
    read_some = getattr(stream, "read1", stream.read)
    data = bytearray()
    while piece := read_some(2**20):
        data += _as_bytes(piece)
        check_length(len(data))
    return io.BytesIO(data)


def _as_file(data: object) -> BinaryIO:
    if not isinstance(data, str | bytes | bytearray | memoryview):
        raise InvalidInput(f"expected text or bytes, not {show(data)}")
    check_length(len(data))
    return io.BytesIO(_as_bytes(data))


def _as_bytes(data: str | bytes | bytearray | memoryview) -> bytes:
    # The usual stand-in for what cannot be encoded, "?", would read as a covered cell.
    return data.encode(errors="backslashreplace") if isinstance(data, str) else bytes(data)
