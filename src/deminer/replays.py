"""Recorded games, and the community's files for them."""

from deminer._io.replays import (
    HEAD_BYTES,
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
    "HEAD_BYTES",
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
