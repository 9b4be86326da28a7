"""A game that can be reviewed: another program's replay, or a record of ours."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from typing import TypeAlias

from deminer._io.replays import Replay, TimedMove, load_replays
from deminer._services.records import Figures, History, Record
from deminer.position import Position

Played: TypeAlias = Replay | Record


def is_record(data: bytes) -> bool:
    head = data[:200].removeprefix(BOM_UTF8).lstrip()
    return head.startswith(b"{") and b'"deminer-record"' in data


def games_in(data: bytes) -> list[Played]:
    return [Record.from_json(data)] if is_record(data) else [*load_replays(data)]


def figures_of(played: Played) -> Figures:
    if isinstance(played, Record):
        return played.figures()
    made = played.statistics
    return Figures(made.milliseconds, made.clicks, made.bbbv, made.solved_bbbv)


def start_of(played: Played) -> Position:
    """What the player saw before the first move."""
    history = played.history if isinstance(played, Record) else History()
    return history.opening(played.board).position


def moves_of(played: Played) -> Sequence[TimedMove]:
    return played.moves if isinstance(played, Replay) else played.history.moves


def player_of(played: Played) -> str:
    return played.player if isinstance(played, Replay) else ""
