"""MBF: a byte each of width and height, a big-endian count, and each mine's column and row."""

import struct
from collections.abc import Iterator
from typing import Final

import numpy as np

from deminer._io.formats._games import refuse_larger
from deminer._io.formats.source import Source
from deminer._kernel.checks import check_size
from deminer._kernel.types import Mask
from deminer._text.arrays import GameArrays
from deminer.errors import InvalidInput

_HEADER: Final = struct.Struct(">BBH")
MAX_LENGTH: Final = _HEADER.size + 2 * 0xFFFF


def recognises(source: Source) -> bool:
    """MBF has no magic number, so only a file that is right in every byte is taken for it."""
    return is_valid(source.first_bytes(MAX_LENGTH + 1))


def read(source: Source) -> Iterator[GameArrays]:
    yield GameArrays(unpack(source.first_bytes(MAX_LENGTH + 1)))


def write(game: GameArrays) -> bytes:
    mask = game.need_mask()
    refuse_larger(game, 255)
    height, width = mask.shape
    mines = np.argwhere(mask)[:, ::-1].astype(np.uint8)
    return _HEADER.pack(width, height, len(mines)) + mines.tobytes()


def is_valid(data: bytes) -> bool:
    try:
        unpack(data)
    except InvalidInput:
        return False
    return True


def unpack(data: bytes) -> Mask:
    if len(data) < _HEADER.size:
        raise InvalidInput(f"MBF begins with {_HEADER.size} bytes, but there are {len(data)}")
    width, height, count = _HEADER.unpack_from(data)
    if len(data) != (length := _HEADER.size + 2 * count):
        found = "more" if len(data) > MAX_LENGTH else len(data)
        raise InvalidInput(f"MBF with {count} mines has {length} bytes, but there are {found}")
    check_size(height, width)
    mask = np.zeros((height, width), np.bool_)
    for offset in range(_HEADER.size, length, 2):
        cell = data[offset + 1], data[offset]
        if cell[0] >= height or cell[1] >= width:
            raise InvalidInput(f"byte {offset}: mine {cell} is outside the {width}x{height} board")
        if mask[cell]:
            raise InvalidInput(f"byte {offset}: mine {cell} is listed twice")
        mask[cell] = True
    return mask
