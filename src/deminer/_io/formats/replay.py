"""A recorded game, which `deminer.replays` reads and writes. To `load`, it is its board."""

import codecs
import re
from collections.abc import Iterator
from typing import Final

from deminer._io import replays
from deminer._io.formats._games import CapturedGame
from deminer._io.formats.source import Source, check_length
from deminer._kernel.checks import show
from deminer._text.arrays import GameArrays
from deminer.errors import InvalidInput

_TEXT: Final = "rawvf"
_WIDE_MARKS: Final = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_HEADER_LENGTH: Final = 8  # Each binary format has a control byte this early.
_CONTROL: Final = re.compile(rb"[\0-\x08\x11]")
_TEXT_MARK: Final = re.compile(r"(?im)^[ \t]*+(?:rawvf_version|events)[ \t]*+:")


def binary_format(source: Source) -> str | None:
    start = source.first_bytes(_HEADER_LENGTH)
    if not _CONTROL.search(start) or start.startswith(_WIDE_MARKS):
        return None
    name = replays.replay_format(source.first_bytes(replays.HEAD_BYTES))
    return None if name == _TEXT else name


def text_format(source: Source) -> str | None:
    """A typed position may be headed as RAWVF is, but has neither its version nor events."""
    if not _TEXT_MARK.search(source.head):
        return None
    return replays.replay_format(source.first_bytes(replays.HEAD_BYTES))


def read(format: str, source: Source) -> Iterator[GameArrays]:
    check_length(source.size)
    return map(as_game, replays.load_replays(source.first_bytes(source.size), format=format))


def write(format: str, game: GameArrays) -> bytes:
    if not isinstance(game, CapturedGame) or game.replay is None:
        raise InvalidInput("it holds a recorded game, and this has no moves")
    return replays.dumps_replay(game.replay, format)


def as_game(replay: object) -> GameArrays:
    if not isinstance(replay, replays.Replay):
        raise InvalidInput(f"expected a Board, a Position or an array of masks, not {show(replay)}")
    return CapturedGame(replay.board.mask, replay.board.first_click, replay=replay)
