"""The player's finished games, and the best times, win rates and daily streak that they make."""

from deminer._services.records._history import AIDS, Aid, History, TakeBack
from deminer._services.records._record import KINDS, Kind, Record
from deminer._services.records._store import Entry, Records, Standing, Streak

__all__ = [
    "AIDS",
    "KINDS",
    "Aid",
    "Entry",
    "History",
    "Kind",
    "Record",
    "Records",
    "Standing",
    "Streak",
    "TakeBack",
]
