"""What a reader takes from a file, before any of it is played."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from deminer._kernel import mouse
from deminer._kernel.mouse import Events
from deminer._kernel.types import Mask

SQUARE: Final = 16  # a cell's side in pixels, unless a file says otherwise

# Modes go by their numbers in EVF.
STANDARD, KNOWN_BOARD, CHEAT, DENSITY = range(4)
NO_GUESS: Final = 5
LUCKY: Final = 10
OTHER_MODE: Final = 0xFFFF
MINE_MOVING_MODES: Final = range(7, 11)
RECURSIVE_MODES: Final = range(11, 17)
MODES: Final = {
    STANDARD: "standard",
    KNOWN_BOARD: "known board",
    CHEAT: "cheat",
    DENSITY: "density",
    4: "windows 7",
    NO_GUESS: "no guess",
    6: "strict no guess",
    7: "strict forced guesses spared",
    8: "forced guesses spared",
    9: "guesses spared",
    LUCKY: "lucky",
    **dict.fromkeys(RECURSIVE_MODES, "recursive"),
}

UTF8: Final = ("utf-8",)
CODE_PAGES: Final = ("gb18030", "cp1252")
ANY_ENCODING: Final = UTF8 + CODE_PAGES

EPOCH: Final = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_ARBITER_TIME: Final = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})\.(\d\d?):(\d\d?):(\d\d?)")


class Name(NamedTuple):
    """Text as it is stored, with the encodings that it may be in."""

    stored: bytes = b""
    encodings: Sequence[str] = ANY_ENCODING

    def text(self) -> str:
        encoding = self.encodings[-1]
        if len(self.encodings) > 1 and not self.stored.isascii():
            from chardet import detect  # It takes longer to load than all the readers.

            # ASCII words would tip it towards Latin, and it excuses a broken character at the end.
            words = b"".join(word + b" " for word in self.stored.split() if not word.isascii())
            encoding = detect(words, include_encodings=self.encodings)["encoding"] or encoding
        return self.stored.decode(encoding, "replace").strip()


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Recording:
    mask: Mask
    events: Events
    player: Name
    program: Name
    started: datetime.datetime | None = None
    mode: int = STANDARD
    square: int = SQUARE
    marks: bool = False  # whether question marks are on at first
    left_chords: bool = False  # whether a left click on an open cell is a chord
    has_track: bool = True  # False if the events were made up from moves

    # What the file states about the game. If its events disagree, it is damaged.
    says_won: bool = False
    says_over: bool = False
    says_bbbv: int = 0
    says_milliseconds: int = 0


def button_events(events: Events) -> list[tuple[int, int]]:
    """The index and kind of each event but the moves, which are nine in ten."""
    places = np.flatnonzero(events[:, mouse.KIND] != mouse.MOVE)
    return list(zip(places.tolist(), events[places, mouse.KIND].tolist(), strict=True))


def with_inserted(events: Events, extras: Sequence[tuple[int, int, int]]) -> Events:
    """For each `(before, like, kind)`, add an event with the time and place of event `like`."""
    if not extras:
        return events
    before, like, kinds = np.array(extras).T
    added = events[like]
    added[:, mouse.KIND] = kinds
    return np.insert(events, before, added, axis=0)


def local_time(*fields: int) -> datetime.datetime | None:
    """The moment with this year, month, day and so on, if there is one."""
    try:
        return datetime.datetime(*fields)  # type: ignore[arg-type]
    except ValueError:
        return None


def arbiter_time(text: str) -> datetime.datetime | None:
    """The first moment in the text that is written as `d.m.yyyy.hh:mm:ss`."""
    if not (found := _ARBITER_TIME.search(text)):
        return None
    day, month, year, *clock = map(int, found.groups())
    return local_time(year, month, day, *clock)


def unix_time(microseconds: int) -> datetime.datetime | None:
    try:
        return EPOCH + datetime.timedelta(microseconds=microseconds) if microseconds else None
    except OverflowError:
        return None
