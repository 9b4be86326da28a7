"""The game IDs of Simon Tatham's Mines, and the positions that it copies as text."""

import hashlib
import re
from collections.abc import Iterator
from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer._io.formats.source import Source
from deminer._kernel.checks import show
from deminer._text.alphabets import TATHAM
from deminer._text.arrays import GameArrays
from deminer._text.lines import Text

_COMMA: Final = "(?:,|%2c) *+"
_OPTIONS: Final = "(?:n[0-9]++|a|[xy][0-9]++)"
# The look-ahead asks for more than a title such as "9x9: easy" or "12:30" has, or a
# labelled row such as "1: 0, 0, 1".
_ID: Final = (
    rf"(?<![\w/.:-])(?P<width>[0-9]++)(?:[x×](?P<height>[0-9]++))?+{_OPTIONS}*+(?::|%3a) *+"
    rf"(?=[0-9]++{_COMMA}[0-9]++{_COMMA}(?(height)|(?:[mur][0-9a-f]|[0-9a-f]{{5}}))"
    rf"|[mu][0-9a-f]++\b|r[0-9]++{_COMMA}"
    r"|(?(height)(?<! )\w|[0-9a-f]{5}))"
    rf"(?:(?P<col>[0-9]++){_COMMA}(?P<row>[0-9]++){_COMMA})?(?P<letter>[mur]?)(?P<digits>\w*+)"
)
_SEED: Final = (
    rf"(?<!\w)[0-9]++x[0-9]++{_OPTIONS}*+(?:#|%23)\w|\A\s*+[0-9]++x[0-9]++n[0-9]++a?\s*+\Z"
)
_NEEDS_GENERATOR: Final = "make the first click in Mines, then copy the ID from Game > Specific"


def recognises(source: Source) -> bool:
    return re.search(f"{_ID}|{_SEED}", source.head, re.IGNORECASE) is not None


def read(source: Source) -> Iterator[GameArrays]:
    text = source.text
    if not recognises(source):
        yield from source.grids(TATHAM)
        return
    for match in re.finditer(f"{_ID}|{_SEED}", text.whole, re.IGNORECASE):
        if match["width"] is None or match["letter"].lower() == "r":
            raise text.error(match.start(), f"this ID holds no mines yet: {_NEEDS_GENERATOR}")
        yield _read_id(text, match)


def write(game: GameArrays) -> str:
    mask = game.need_mask()
    height, width = mask.shape
    click = "" if game.first_click is None else "{1},{0},".format(*game.first_click)
    bitmap = np.packbits(mask)
    first, second = np.split(bitmap, [len(bitmap) // 2])
    first ^= _key(second, len(first))
    second ^= _key(first, len(second))
    _clear_padding(bitmap, mask.size)
    return f"{width}x{height}:{click}m{bitmap.tobytes().hex()[: -(-mask.size // 4)]}"


def _read_id(text: Text, match: re.Match[str]) -> GameArrays:
    width, height, row, col = (
        text.number(match.start(), digits or "0")
        for digits in (
            match["width"],
            match["height"] or match["width"],
            *match.group("row", "col"),
        )
    )
    text.check_size(match.start(), height, width)
    if row >= height or col >= width:
        raise text.error(match.start("col"), f"the first click {col},{row} is outside the board")
    digits, size = match["digits"], height * width
    if stranger := re.search("[^0-9a-fA-F]", digits):
        raise text.error(
            match.start("digits") + stranger.start(),
            f"{show(stranger[0])} is not a hexadecimal digit",
        )
    if len(digits) != (length := -(-size // 4)):
        raise text.error(
            match.start("digits") + min(length, len(digits)),
            f"a {width}x{height} game ID has {length} hexadecimal digits, not {len(digits)}",
        )
    bitmap = np.frombuffer(bytearray.fromhex(digits + "0" * (length % 2)), np.uint8)
    if match["letter"].lower() == "m":
        first, second = np.split(bitmap, [len(bitmap) // 2])
        second ^= _key(first, len(second))
        _clear_padding(bitmap, size)
        first ^= _key(second, len(first))
    mask = np.unpackbits(bitmap, count=size).view(np.bool_).reshape(height, width)
    return GameArrays(mask, None if match["row"] is None else (row, col))


def _key(half: NDArray[np.uint8], length: int) -> NDArray[np.uint8]:
    """The bytes with which one half of the bitmap hides the other."""
    seed = hashlib.sha1(half.tobytes(), usedforsecurity=False)
    key = bytearray()
    for counter in range(-(-length // seed.digest_size)):
        block = seed.copy()
        block.update(b"%d" % counter)
        key += block.digest()
    return np.frombuffer(bytes(key[:length]), np.uint8)


def _clear_padding(bitmap: NDArray[np.uint8], size: int) -> None:
    bitmap[-1] &= 0xFF << (-size % 8) & 0xFF
