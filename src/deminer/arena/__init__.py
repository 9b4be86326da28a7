"""Contests between bots, on the same boards and under the same rules."""

from deminer._services.arena import (
    DEFAULT_TIMEOUT,
    BatchBot,
    Comparison,
    Difference,
    ExternalBot,
    Positions,
    Standing,
    compare,
)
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
