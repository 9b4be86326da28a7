"""Contests between bots, on the same boards and under the same rules."""

from deminer._services.arena import report
from deminer._services.arena._contest import DEFAULT_TIMEOUT, compare
from deminer._services.arena._external import ExternalBot
from deminer._services.arena._results import Comparison, Difference, Standing
from deminer._solver.bots.batch_bot import BatchBot, Positions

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
