"""Writes boards and positions."""

import io
import os
from collections.abc import Iterable
from typing import BinaryIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from deminer._io.atomic import write_whole
from deminer._io.formats import _outputs, replay
from deminer._io.formats._record import Record, Records, Stack
from deminer._io.formats.reading import Contents, as_path
from deminer._io.replays import Replay
from deminer._kernel.checks import as_cell, as_mask, show
from deminer._kernel.types import Cell
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.position import Position

One: TypeAlias = Board | Position | Replay | Contents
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
    entry = _outputs.choose(format, target.suffix)
    with write_whole(target) as file:
        write(thing, file, entry.name, first_click=first_click)


def dumps(thing: Thing, format: str = "text", *, first_click: Cell | None = None) -> str | bytes:
    """What `save` writes: bytes for a binary format, or else text less its last line end."""
    file = io.BytesIO()
    write(thing, file, format, first_click=first_click)
    return file.getvalue() if _outputs.choose(format).binary else file.getvalue().decode()[:-1]


def write(thing: Thing, file: BinaryIO, format: str, *, first_click: Cell | None = None) -> None:
    entry = _outputs.choose(format)
    records = _as_records(thing, first_click)
    if len(records) == 0:
        raise InvalidInput("there is no board or position to write")
    try:
        if len(records) > 1 and not entry.several:
            others = (name for name in _outputs.NAMES if _outputs.choose(name).several)
            raise InvalidInput(
                f"it holds one game, not {len(records):,}; several fit in {', '.join(others)}"
            )
        entry.write(records, file)
    except InvalidInput as error:
        raise InvalidInput(f"cannot write {entry.name}: {error}") from None


def _as_records(thing: Thing, first_click: Cell | None) -> Records:
    if isinstance(thing, np.ndarray) and thing.dtype != object:
        masks = as_mask(thing, (2, 3))
        if first_click is not None:
            first_click = as_cell(first_click, masks.shape[-2], masks.shape[-1], "first_click")
        return Stack(masks, first_click) if masks.ndim == 3 else [Record(masks, first_click)]
    if first_click is not None:
        raise InvalidInput("first_click goes with an array of masks: a Board has its own")
    if not isinstance(thing, Iterable) or isinstance(thing, str | bytes):
        return [_as_record(thing)]
    records = list(map(_as_record, thing))
    if len(records) == 1 and records[0].cells is None and records[0].replay is None:
        # A list of one board is still a stack.
        return Stack(records[0].need_mask()[None], records[0].first_click)
    return records


def _as_record(thing: object) -> Record:
    if isinstance(thing, Board):
        return Record(thing.mask, thing.first_click)
    if isinstance(thing, Position):
        cut = thing.cut if thing.mines is None else None
        return Record(cells=thing.cells, mines=thing.mines, cut=cut)
    if isinstance(thing, Replay):
        return replay.as_record(thing)
    if not isinstance(thing, Contents):
        raise InvalidInput(f"expected a Board, a Position or an array of masks, not {show(thing)}")
    if thing.replay is not None:
        return replay.as_record(thing.replay)
    board, position = thing.board, thing.position
    if board is None or position is None or position.mines is None:
        return _as_record(thing.main)
    return Record(
        board.mask, board.first_click, position.cells, position.mines, thing.main is board
    )
