"""The player's games, best times, win rates and daily streak."""

from deminer._services.records import (
    KINDS,
    History,
    LevelTally,
    ListedGame,
    Record,
    Records,
    Streak,
)

__all__ = ["KINDS", "History", "LevelTally", "ListedGame", "Record", "Records", "Streak"]
