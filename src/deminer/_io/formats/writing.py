"""Writes boards and positions."""

import io
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO, TypeAlias, Union

import numpy as np
from numpy.typing import NDArray

from deminer._io.atomic import write_whole
from deminer._io.formats import table
from deminer._io.formats._games import CapturedGame, Games, Stack
from deminer._io.formats.reading import Contents, as_path
from deminer._kernel.checks import as_cell, as_mask
from deminer._kernel.types import Cell
from deminer._text.arrays import GameArrays
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.position import Position

if TYPE_CHECKING:
    from deminer._io.replays import Replay

One: TypeAlias = Union[Board, Position, "Replay", Contents]
Thing: TypeAlias = One | Iterable[One] | NDArray[np.generic]


def save(
    thing: Thing,
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    first_click: Cell | None = None,
) -> None:
    """Write a board, a position, several of them, or an array of masks with their `first_click`.

    The format goes by the path's suffix unless it is given, and may be a picture: png or svg.
    A replay is kept whole in evf and rawvf, and as its board in the rest.
    A write is whole or absent.
    """
    target = as_path(path)
    entry = table.for_writing(format, target.suffix)
    with write_whole(target) as file:
        write(thing, file, entry.name, first_click=first_click)


def dumps(thing: Thing, format: str = "text", *, first_click: Cell | None = None) -> str | bytes:
    """What `save` writes: bytes for a binary format, or else text less its last line end."""
    file = io.BytesIO()
    write(thing, file, format, first_click=first_click)
    return file.getvalue() if table.for_writing(format).binary else file.getvalue().decode()[:-1]


def write(thing: Thing, file: BinaryIO, format: str, *, first_click: Cell | None = None) -> None:
    entry = table.for_writing(format)
    games = _as_games(thing, first_click)
    if len(games) == 0:
        raise InvalidInput("there is no board or position to write")
    try:
        if len(games) > 1 and not entry.several:
            others = (name for name in table.WRITTEN if table.for_writing(name).several)
            raise InvalidInput(
                f"it holds one game, not {len(games):,}; several fit in {', '.join(others)}"
            )
        entry.write(games, file)
    except InvalidInput as error:
        raise InvalidInput(f"cannot write {entry.name}: {error}") from None


def _as_games(thing: Thing, first_click: Cell | None) -> Games:
    if isinstance(thing, np.ndarray) and thing.dtype != object:
        masks = as_mask(thing, (2, 3))
        if first_click is not None:
            first_click = as_cell(first_click, masks.shape[-2], masks.shape[-1], "first_click")
        return Stack(masks, first_click) if masks.ndim == 3 else [GameArrays(masks, first_click)]
    if first_click is not None:
        raise InvalidInput("first_click goes with an array of masks: a Board has its own")
    if not isinstance(thing, Iterable) or isinstance(thing, str | bytes):
        return [_as_game(thing)]
    games = list(map(_as_game, thing))
    if len(games) == 1 and games[0].cells is None and not isinstance(games[0], CapturedGame):
        # A list of one board is still a stack.
        return Stack(games[0].need_mask()[None], games[0].first_click)
    return games


def _as_game(thing: object) -> GameArrays:
    if isinstance(thing, Board):
        return GameArrays(thing.mask, thing.first_click)
    if isinstance(thing, Position):
        cut = thing.cut if thing.mines is None else None
        return GameArrays(cells=thing.cells, mines=thing.mines, cut=cut)
    if isinstance(thing, Contents) and thing.replay is not None:
        return _as_game(thing.replay)
    if not isinstance(thing, Contents):
        from deminer._io.formats import replay

        return replay.as_game(thing)
    board, position = thing.board, thing.position
    if board is None or position is None or position.mines is None:
        return _as_game(thing.main)
    return GameArrays(
        board.mask, board.first_click, position.cells, position.mines, thing.main is board
    )
