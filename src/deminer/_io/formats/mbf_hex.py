"""MBF's bytes spelled in hexadecimal, as LlamaSweeper shows them."""

import re
from collections.abc import Iterator
from typing import Final

from deminer._io.formats import mbf
from deminer._io.formats.source import Source
from deminer._kernel.checks import show
from deminer._text.arrays import GameArrays
from deminer._text.lines import Text
from deminer.errors import InvalidInput

_GAP: Final = r"""[\s,;|"']"""
_FOUR_BYTES: Final = re.compile(rf"(?:(?:0x)?[0-9a-f]{{2}}(?:{_GAP}++|$)){{4}}", re.IGNORECASE)
_PADDING: Final = re.compile(rf"\b0x|{_GAP}", re.IGNORECASE)
_STRANGER: Final = re.compile(rf"(?!(?<=\b0)x|{_GAP})[^0-9a-f]", re.IGNORECASE)


def recognises(source: Source) -> bool:
    text = source.text
    if len(text.whole) > 16 * mbf.MAX_LENGTH:
        return False
    if any(_FOUR_BYTES.match(line.text) for line in text.lines()):
        return True
    try:
        data = _as_bytes(text)
    except InvalidInput:
        return False
    # A few digits may fit by chance: 0s and 1s alone are a mask, and short lines are rows.
    is_grid = len(data) == 4 and data.hex() not in text.whole.lower()
    return bool(data.hex().strip("01")) and not is_grid and mbf.is_valid(data)


def read(source: Source) -> Iterator[GameArrays]:
    yield GameArrays(mbf.unpack(_as_bytes(source.text)))


def write(game: GameArrays) -> str:
    return mbf.write(game).hex(" ")


def _as_bytes(text: Text) -> bytes:
    """The digits between the prose above and below. MBF's own length shows if any were missed."""
    digits, end = bytearray(), 0
    for line in text.lines():
        stranger = _STRANGER.search(line.text)
        if stranger and _FOUR_BYTES.match(line.text):
            raise text.error(
                line.start + stranger.start(), f"{show(stranger[0])} is not a hexadecimal digit"
            )
        if stranger is None:
            digits += _PADDING.sub("", line.text).encode()
            end = line.end
        elif digits:
            break
        if len(digits) > 2 * mbf.MAX_LENGTH:
            raise InvalidInput(f"MBF has at most {mbf.MAX_LENGTH:,} bytes, but there are more")
    if len(digits) % 2:
        raise text.error(end, f"a byte is two hexadecimal digits, but there are {len(digits)}")
    return bytes.fromhex(digits.decode())
