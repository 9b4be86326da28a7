"""The player's games, best times, win rates and daily streak."""

from deminer._services.records import Record, Records

__all__ = ["Record", "Records"]
