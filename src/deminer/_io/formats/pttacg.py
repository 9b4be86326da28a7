"""The strings of PTTACGfans' ZiNi calculator: `b` is the size, and `m` five cells a digit."""

import re
from collections.abc import Iterator
from typing import Final

import numpy as np

from deminer._io.formats._games import refuse_larger
from deminer._io.formats._links import links
from deminer._io.formats.source import Source
from deminer._kernel.checks import show
from deminer._kernel.types import Mask
from deminer._text import rows as text_rows
from deminer._text.arrays import GameArrays
from deminer._text.lines import Excerpt, Text

_SITE: Final = "https://pttacgfans.github.io/Minesweeper-ZiNi-Calculator/"
_PRESETS: Final = {"1": (9, 9), "2": (16, 16), "3": (16, 30)}  # (height, width)
_MOST_SIDE: Final = 100  # The calculator cuts a longer side short, and LlamaSweeper refuses it.
_DIGITS: Final = "0123456789abcdefghijklmnopqrstuv"
_VALUES: Final = bytes.maketrans(_DIGITS.encode(), bytes(range(32)))


def recognises(source: Source) -> bool:
    return re.search(r"(?:[?&;]b=[0-9]|\bb=[0-9]++&)", source.head, re.IGNORECASE) is not None


def read(source: Source) -> Iterator[GameArrays]:
    for parameters in links(source.text, "b"):
        yield GameArrays(read_parameters(source.text, parameters))


def write(game: GameArrays) -> str:
    refuse_larger(game, _MOST_SIDE)
    return f"{_SITE}?{write_parameters(game.need_mask())}"


def read_parameters(text: Text, parameters: dict[str, Excerpt]) -> Mask:
    height, width = _read_size(text, parameters["b"])
    code = parameters.get("m", Excerpt(parameters["b"].end, ""))
    if stranger := re.search("[^0-9a-vA-V]", code.text):
        raise text.error(
            code.start + stranger.start(), f"{show(stranger[0])} is not a digit 0-9 or a-v"
        )
    length = -(-height * width // 5)
    # Missing digits mean no mines, so a link that a mail program has wrapped would read wrong.
    rest = re.compile(r"\n[ \t>]*+[0-9a-v]*?[0-9][0-9a-v]*+[ \t]*+$", re.MULTILINE | re.IGNORECASE)
    if len(code.text) < length and rest.match(text.whole[code.end : code.end + 200]):
        raise text.error(code.end, "the link is broken across lines: join them")
    digits = np.frombuffer(code.text[:length].lower().encode().translate(_VALUES), np.uint8)
    bits = np.zeros((length, 5), np.uint8)
    bits[: len(digits)] = np.unpackbits(digits[:, None], axis=1)[:, 3:]
    cells = bits.reshape(-1)
    if cells[height * width :].any() or code.text[length:].strip("0"):
        raise text.error(code.start + length - 1, f"m has mines beyond a {width}x{height} board")
    return cells[: height * width].view(np.bool_).reshape(height, width)


def write_parameters(mask: Mask) -> str:
    height, width = mask.shape
    places = len(str(max(height, width)))
    presets = {shape: name for name, shape in _PRESETS.items()}
    size = presets.get((height, width), f"{width:0{places}}{height:0{places}}")
    bits = np.pad(mask.reshape(-1), (0, -mask.size % 5)).reshape(-1, 5)
    return f"b={size}&m={text_rows.draw(np.packbits(bits, axis=1).T >> 3, _DIGITS)}"


def _read_size(text: Text, size: Excerpt) -> tuple[int, int]:
    if size.text in _PRESETS:
        return _PRESETS[size.text]
    if not re.fullmatch("[0-9]{2,18}", size.text):
        raise text.error(
            size.start, f"b is 1, 2, 3, or a width and then a height, not {show(size.text)}"
        )
    half = len(size.text) // 2
    height, width = int(size.text[half:]), int(size.text[:half])
    text.check_size(size.start, height, width)
    return height, width
