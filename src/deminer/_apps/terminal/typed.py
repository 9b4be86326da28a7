"""What both line games read: lines of standard input, and the cells in them."""

import re
import sys
from collections.abc import Iterator
from typing import Final

from deminer._kernel.checks import as_cell
from deminer._kernel.types import Cell
from deminer.errors import InvalidInput
from deminer.level import Level

QUIT: Final = ("quit", "q", "exit")

_LONGEST_LINE: Final = 200
_PAIR: Final = re.compile(r"(-?[0-9]+)(?:\s*,\s*|\s+)(-?[0-9]+)")


def lines() -> Iterator[str]:
    """Each line that is not blank, in lower case, until the player quits or the input ends."""
    while sys.stdin is not None:
        prompt = "> " if sys.stdin.isatty() else ""
        print(prompt, end="", flush=True)
        try:
            data = rest = sys.stdin.buffer.readline(_LONGEST_LINE)
        except KeyboardInterrupt:
            print()
            raise
        while len(rest) == _LONGEST_LINE and not rest.endswith(b"\n"):
            data, rest = b"...", sys.stdin.buffer.readline(_LONGEST_LINE)  # No command is so long.
        if not data:
            print(end="\n" if prompt else "")
            return
        line = data.decode("utf-8-sig", "replace").strip().lower()
        if line in QUIT:
            return
        if line:
            yield line


def read_cell(text: str, level: Level, usage: str) -> Cell:
    """Read `2 3`, `2,3` or `(2, 3)`. The error is one line of help."""
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1].strip()
    pair = _PAIR.fullmatch(text)
    if pair is None:
        raise InvalidInput(usage)
    return as_cell((int(pair[1]), int(pair[2])), *level.shape)
