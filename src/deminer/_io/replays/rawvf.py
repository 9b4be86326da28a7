"""RAWVF, the text into which the community's parsers turn every other replay."""

import codecs
import datetime
import re
import unicodedata
from itertools import takewhile
from typing import Final

import numpy as np

from deminer._io.replays._recording import (
    KNOWN_BOARD,
    MODES,
    NO_GUESS,
    OTHER_MODE,
    SQUARE,
    STANDARD,
    Name,
    Recording,
    arbiter_time,
    unix_time,
)
from deminer._io.replays._replay import Replay
from deminer._kernel import mouse
from deminer._kernel.checks import check_size, show
from deminer._kernel.mouse import Events
from deminer._kernel.types import Mask
from deminer._kernel.wording import printable
from deminer._text.lines import Text, decode
from deminer.errors import InvalidInput

_KINDS: Final = {
    "mv": mouse.MOVE,
    "lc": mouse.LEFT_DOWN,
    "lr": mouse.LEFT_UP,
    "rc": mouse.RIGHT_DOWN,
    "rr": mouse.RIGHT_UP,
    "mc": mouse.MIDDLE_DOWN,
    "mr": mouse.MIDDLE_UP,
    "sc": mouse.SHIFT_LEFT_DOWN,
    "mt": mouse.SWITCH_MARKS,
}
_MODE_NAMES: Final = MODES | {STANDARD: "classic", KNOWN_BOARD: "UPK"}
_MODE_NUMBERS: Final = {
    name.lower(): mode for names in (MODES, _MODE_NAMES) for mode, name in names.items()
} | {"": STANDARD, "normal": STANDARD, "ng": NO_GUESS, "classic ng": NO_GUESS}
_LEVELS: Final = {"8x8/10": "Beginner", "16x16/40": "Intermediate", "30x16/99": "Expert"}
_OTHER_RULES: Final = ("Autoflag", "Lawnmower", "ElmarTechnique", "NonoMouse", "SuperFlag")
_MOST_SQUARE: Final = 1000
_MOST_LINES: Final = 1_000_000

_SECONDS: Final = r"-?\d{1,9}(?:[.,]\d{1,9})?"
_MOUSE_LINE: Final = re.compile(
    rf"({_SECONDS})\s+({'|'.join(_KINDS)})(?:\s+-?\d+\s+-?\d+)?"
    r"\s*\(\s*(-?\d{1,10})[\s,]+(-?\d{1,10})\s*\)(?:\s*\([a-z ]*\))?"
)
# A report on the game or on a cell, or a remark.
_OTHER_LINE: Final = re.compile(
    rf"(?:{_SECONDS}\s+)?(?!(?:{'|'.join(_KINDS)})\b)(?:[a-z]{{2}}|[#/])"
)
_CELL_AND_PIXEL: Final = re.compile(r"\s(\d{1,9})\s++(\d{1,9})\s*+\((\d{1,9})[\s,]++(\d{1,9})\)")
_ROW: Final = re.compile(r"[*0-8.]++")
_DESCRIPTION_LINE: Final = re.compile(r"(?im)\n[ \t]*+description[ \t]*+:[ \t]*+$")
_BOARD_LINE: Final = re.compile(r"(?i)board\s*:")

_NumberedLine = tuple[int, str]


class _Options:
    """The `Key: value` lines above the board."""

    def __init__(self, lines: list[_NumberedLine]) -> None:
        pairs = (text.partition(":") for _, text in lines)
        self._values = {_as_plain(key).lower(): value.strip(" \t") for key, _, value in pairs}

    def get(self, key: str) -> str:
        return _as_plain(self._values.get(key.lower(), ""))

    def stored(self, key: str) -> bytes:
        return self._values.get(key.lower(), "").encode("latin-1")

    def is_on(self, key: str) -> bool:
        return self.get(key).lower() in ("on", "true", "yes", "1")

    def number(self, key: str, default: int) -> int:
        if not (value := self.get(key)):
            return default
        if not re.fullmatch("[0-9]{1,9}", value):
            raise InvalidInput(f"its header needs a whole number for {key}, not {show(value)}")
        return int(value)


def split_games(data: bytes) -> list[bytes]:
    """From revision 7 on, a line `Description:` starts another game."""
    text = _as_text(data)
    _check_length(text.count("\n"))
    games = _DESCRIPTION_LINE.split(text)
    if len(games) > 1 and "board" not in games[0].lower():
        games[:2] = ["\n".join(games[:2])]  # The first game may have the line too.
    return [game.encode("latin-1") for game in games]


def read(data: bytes) -> Recording:
    """One of the games that `split_games` gives."""
    numbered = enumerate(data.decode("latin-1").split("\n"), 1)
    lines = [(number, text) for number, line in numbered if (text := line.strip(" \t"))]
    top = next((k for k, (_, text) in enumerate(lines) if _BOARD_LINE.fullmatch(text)), None)
    if top is None:
        raise InvalidInput('it is cut off or damaged: it has no line "Board:"')
    header = _Options(lines[:top])
    _check_rules(header)
    mask = _read_board(lines[top + 1 :], header)
    event_lines = lines[top + 1 + len(mask) :]
    time = re.fullmatch(_SECONDS, header.get("Time"))
    return Recording(
        mask=mask,
        events=_read_events(event_lines),
        player=Name(header.stored("Player")),
        program=Name(header.stored("Program") + b" " + header.stored("Version")),
        started=_start_of(header.get("Timestamp")),
        mode=_MODE_NUMBERS.get(header.get("Mode").partition("(")[0].strip().lower(), OTHER_MODE),
        square=_read_square(event_lines, header),
        marks=header.is_on("Marks") or header.is_on("QuestionMarks"),
        left_chords=header.is_on("SuperClick"),
        says_won=header.get("Status").lower() == "won",
        says_milliseconds=_milliseconds(time[0]) if time else 0,
    )


def write(replay: Replay) -> bytes:
    level, recording = replay.board.level, replay._recording
    header = {
        "RawVF_Version": "Rev6",
        "Program": _one_line(replay.program),
        "Player": _one_line(replay.player),
        "Timestamp": replay.started.isoformat() if replay.started else "",
        "Level": _LEVELS.get(str(level), "Custom"),
        "Width": level.width,
        "Height": level.height,
        "Mines": level.mines,
        "Marks": "On" if recording.marks else "Off",
        "SuperClick": "On" if recording.left_chords else "",
        "SquareSize": recording.square,
        "Time": _seconds(replay.milliseconds),
        "BBBV": replay.statistics.bbbv,
        "Mode": _MODE_NAMES.get(recording.mode, "other"),
    }
    lines = [f"{key}: {value}" for key, value in header.items() if value != ""]
    rows = np.where(replay.board.mask, np.uint8(ord("*")), np.uint8(ord("0")))
    lines += ["Board:", *(row.tobytes().decode() for row in rows), "Events:"]
    words = {kind: [word] for word, kind in _KINDS.items()} | {mouse.EARLY_FLAG: ["rc", "rr"]}
    for (time, kind, x, y), effect in zip(replay._events.tolist(), replay._effects, strict=True):
        if kind != mouse.EARLY_FLAG or effect:
            place = f"{x // recording.square + 1} {y // recording.square + 1} ({x} {y})"
            lines += [f"{_seconds(time)} {word} {place}" for word in words[kind]]
    _check_length(len(lines))
    return "\n".join([*lines, ""]).encode(errors="replace")


def _as_text(data: bytes) -> str:
    """A character for each byte, since a name's encoding is found later. Lines end in LF."""
    if b"\0" in data[:64]:  # UTF-16 or UTF-32
        data = decode(data).encode(errors="replace")
    text = data.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a\0").decode("latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _as_plain(line: str) -> str:
    """Text that is no name, without what word processors do to spaces and signs."""
    return (line if line.isascii() else Text(decode(line.encode("latin-1"))).whole).strip()


def _check_length(lines: int) -> None:
    if lines > _MOST_LINES:
        raise InvalidInput(f"the text is past the limit of {_MOST_LINES:,} lines")


def _check_rules(header: _Options) -> None:
    changed = [rule for rule in _OTHER_RULES if header.is_on(rule)]
    if header.get("Lives").lower() not in ("", "0", "1", "off"):
        changed.append("Lives")
    if changed:
        raise InvalidInput(f"it was played with {changed[0]}, which changes the rules")


def _read_board(lines: list[_NumberedLine], header: _Options) -> Mask:
    """The rows at the start of `lines`. They tell whatever of the size the header leaves out."""
    laid = list(takewhile(_ROW.fullmatch, (_as_plain(text) for _, text in lines)))
    height = header.number("Height", len(laid))
    width = header.number("Width", len(laid[0]) if laid else 0)
    check_size(height, width)
    rows = []
    for number, text in lines[:height]:
        rows.append(row := _as_plain(text))
        if len(row) != width or not _ROW.fullmatch(row):
            raise InvalidInput(
                f"line {number}: expected a row of {width} cells, each * or 0, not {show(row)}"
            )
    if len(rows) < height:
        raise InvalidInput(f"it is cut off: its board has {len(rows)} of {height} rows")
    mask: Mask = np.frombuffer("".join(rows).encode(), np.uint8) == ord("*")
    if (found := int(np.count_nonzero(mask))) != (stated := header.number("Mines", found)):
        raise InvalidInput(f"it gives {stated:,} mines, but lays {found:,}")
    return mask.reshape(height, width)


def _read_square(lines: list[_NumberedLine], header: _Options) -> int:
    """A cell's side in the events' pixels, as their columns and rows bear it out.

    The "RMV 6.2" converter scales the pixels to 16 a cell, yet states the game's own size.
    """
    stated = header.number("SquareSize", SQUARE)
    if stated > _MOST_SQUARE:
        raise InvalidInput(f"SquareSize is past the limit of {_MOST_SQUARE:,} pixels")
    if stated in (0, SQUARE):
        return stated
    found = (_CELL_AND_PIXEL.search(_as_plain(text)) for _, text in lines)
    places = np.array([each.groups() for each in found if each], np.int64).reshape(-1, 4)
    cells, pixels = places[:, :2] - 1, places[:, 2:]
    return max((stated, SQUARE), key=lambda side: np.count_nonzero(pixels // side == cells))


def _read_events(lines: list[_NumberedLine]) -> Events:
    events = []
    for number, line in lines:
        text = _as_plain(line).lower()
        if found := _MOUSE_LINE.fullmatch(text):
            seconds, kind, x, y = found.groups()
            events.append((_milliseconds(seconds), _KINDS[kind], int(x), int(y)))
        elif _BOARD_LINE.fullmatch(text):
            raise InvalidInput(
                f"line {number}: it has a second board: if that is another game's, "
                'put a line "Description:" between the games'
            )
        elif text.startswith("reset "):
            raise InvalidInput(f"line {number}: its mines are laid anew, which changes the rules")
        elif text and not _OTHER_LINE.match(text):
            raise InvalidInput(
                f"line {number}: it is cut off or damaged: expected an event such as "
                f"'3.802 lr (72 57)', not {show(text)}"
            )
    return np.array(events, np.int64).reshape(-1, 4)


def _start_of(stamp: str) -> datetime.datetime | None:
    if re.fullmatch("[0-9]{9,10}", stamp):
        return unix_time(int(stamp) * 10**6)
    try:
        return datetime.datetime.fromisoformat(stamp)
    except ValueError:
        return arbiter_time(stamp)


def _milliseconds(seconds: str) -> int:
    return round(1000 * float(seconds.replace(",", ".")))


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.3f}"


def _one_line(name: str) -> str:
    """Any wide or narrow space stays, but nothing that could start another line."""
    return "".join(c if unicodedata.category(c) == "Zs" else printable(c) for c in name)
