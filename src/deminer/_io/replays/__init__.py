"""Recorded games: their moves, positions and statistics, and the community's files for them."""

from deminer._io.replays._files import (
    FORMATS,
    HEAD_BYTES,
    WRITTEN_FORMATS,
    dumps_replay,
    load_replay,
    replay_format,
    save_replay,
)
from deminer._io.replays._replay import Action, Replay, TimedMove
from deminer._io.replays._statistics import Statistics
from deminer._io.replays._track import Track

__all__ = [
    "FORMATS",
    "HEAD_BYTES",
    "WRITTEN_FORMATS",
    "Action",
    "Replay",
    "Statistics",
    "TimedMove",
    "Track",
    "dumps_replay",
    "load_replay",
    "replay_format",
    "save_replay",
]
