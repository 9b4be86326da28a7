"""Recorded games: their moves, positions and statistics, and the community's files for them."""

from typing import TYPE_CHECKING

from deminer._io.lazy import lazy_names
from deminer._io.replays._headers import FORMATS, HEAD_BYTES, WRITTEN_FORMATS, replay_format

if TYPE_CHECKING:
    from deminer._io.replays._files import dumps_replay, load_replay, load_replays, save_replay
    from deminer._io.replays._replay import Replay, TimedMove
    from deminer._io.replays._statistics import Statistics
    from deminer._io.replays._track import Track
    from deminer._kernel.types import Action
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "_files": "dumps_replay load_replay load_replays save_replay",
            "_replay": "Action Replay TimedMove",
            "_statistics": "Statistics",
            "_track": "Track",
        },
    )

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
    "load_replays",
    "replay_format",
    "save_replay",
]
