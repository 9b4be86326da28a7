"""NumPy's `.npz`: `masks` and `first_click` for boards, `cells` and `mines` for positions."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any, BinaryIO, Final

import numpy as np

from deminer._io.formats import npy
from deminer._io.formats._games import Games, Stack
from deminer._io.formats.source import Source
from deminer._kernel.checks import as_cell, as_cells, as_int, as_mask, show
from deminer._text.arrays import GameArrays
from deminer._text.rules import is_layout
from deminer.errors import InvalidInput

VERSION: Final = 1
_NO_CLICK: Final = (-1, -1)


def read(source: Source) -> Iterator[GameArrays]:
    def open_array(name: str) -> npy.StoredArray:
        member = archive.getinfo(f"{name}.npy")
        # Only deflate is unpacked a piece at a time, and NumPy writes nothing else.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidInput(f"array {show(name)} is not compressed as NumPy does it")
        return npy.StoredArray(archive.open(member), member.file_size, source)

    try:
        with zipfile.ZipFile(source.file) as archive:
            names = [name[:-4] for name in archive.namelist() if name.endswith(".npy")]
            yield from _read_arrays(names, open_array, source)
    except InvalidInput:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError),
        *(OverflowError, RuntimeError, ValueError),
    ) as error:
        raise InvalidInput(f"the archive is damaged: {show(str(error))}") from None


def write_all(games: Games, file: BinaryIO) -> None:
    arrays: dict[str, Any] = {"version": np.array(VERSION, np.int64)}
    if isinstance(games, Stack):
        arrays["masks"], clicks = games.masks, [games.first_click]
    else:
        npy.check_one_size(games)
        clicks = [game.first_click for game in games]
        if all(map(_has_board, games)):
            arrays["masks"] = npy.stacked_masks(games)
        if all(game.cells is not None for game in games):
            cells, mines = zip(*(game.need_position() for game in games), strict=True)
            arrays |= {"cells": np.stack(cells), "mines": np.array(mines, np.int64)}
        if len(arrays) == 1:
            raise InvalidInput("it holds boards or positions, not some of each")
    if "masks" in arrays and any(clicks):
        pairs = np.array([click or _NO_CLICK for click in clicks], np.int64)
        arrays["first_click"] = pairs[0] if len(set(clicks)) == 1 else pairs
    np.savez(file, **arrays)


def _has_board(game: GameArrays) -> bool:
    if game.mask is None or game.cells is None:
        return game.mask is not None
    return is_layout(*game.need_position(), game.mask)


def _read_arrays(
    names: list[str], open_array: Callable[[str], npy.StoredArray], source: Source
) -> Iterator[GameArrays]:
    def per_grid(name: str, shape: tuple[int, ...], count: int) -> Iterator[Any]:
        """The values of a small array that has one for all the grids, or one for each."""
        if name not in names:
            return repeat(None)
        array = open_array(name)
        if array.shape not in (shape, (count, *shape)):
            raise InvalidInput(f"{name} has shape {show(array.shape)}, for {count} grids")
        if array.shape == shape:
            return repeat(array.whole().tolist())
        return (value.tolist() for value in array.whole())

    if (version := next(per_grid("version", (), 1))) not in (None, VERSION):
        raise InvalidInput(f"this archive is in version {show(version)}: upgrade deminer")
    masks = next((open_array(name) for name in ("masks", "mask") if name in names), None)
    cells = open_array("cells") if "cells" in names else None
    grids = masks or cells
    if grids is None:
        if len(names) != 1:
            raise InvalidInput(
                f"an archive holds one array, or one named masks or cells, not {show(names)}"
            )
        yield from npy.read_unnamed(open_array(names[0]), source)
        return
    if masks and cells and masks.shape != cells.shape:
        raise InvalidInput(f"masks has shape {show(masks.shape)}, but cells {show(cells.shape)}")
    yield from map(
        _as_game,
        masks.grids() if masks else repeat(None),
        cells.grids() if cells else repeat(None),
        per_grid("first_click", (2,), grids.count),
        per_grid("mines", (), grids.count),
    )


def _as_game(mask: Any, cells: Any, click: Any, mines: Any) -> GameArrays:
    mask = None if mask is None else as_mask(mask)
    cells = None if cells is None else as_cells(cells)
    mines = None if mines is None else as_int(mines, "mines")
    if mask is None or click is None or tuple(click) == _NO_CLICK:
        click = None
    else:
        click = as_cell(click, mask.shape[0], mask.shape[1], "first_click")
    if mask is not None and cells is not None and mines is None:
        mines = int(np.count_nonzero(mask))
    if mask is not None and cells is not None and not is_layout(cells, mines, mask):
        raise InvalidInput("the archive's masks do not fit its cells and mines")
    return GameArrays(mask, click, cells, mines)
