"""Contests between bots, on the same boards and under the same rules."""

from deminer._services.arena import (
    DEFAULT_TIMEOUT,
    Comparison,
    Difference,
    ExternalBot,
    Standing,
    compare,
)
from deminer._solver.bots.batch_bot import BatchBot, Positions
from deminer.arena import report

__all__ = [
    "DEFAULT_TIMEOUT",
    "BatchBot",
    "Comparison",
    "Difference",
    "ExternalBot",
    "Positions",
    "Standing",
    "compare",
    "report",
]
