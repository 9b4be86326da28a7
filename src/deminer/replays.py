"""Recorded games, and the community's files for them."""

from deminer._io.replays import (
    FORMATS,
    HEAD_BYTES,
    WRITTEN_FORMATS,
    Replay,
    Statistics,
    TimedMove,
    Track,
    dumps_replay,
    load_replay,
    load_replays,
    replay_format,
    save_replay,
)

__all__ = [
    "FORMATS",
    "HEAD_BYTES",
    "WRITTEN_FORMATS",
    "Replay",
    "Statistics",
    "TimedMove",
    "Track",
    "dumps_replay",
    "load_replay",
    "load_replays",
    "replay_format",
    "save_replay",
]
