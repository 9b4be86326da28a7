"""Contests between bots, on the same boards and under the same rules."""

from deminer._services.arena._results import Comparison, Difference, Standing
from deminer._services.arena.contest import DEFAULT_TIMEOUT, compare
from deminer._services.arena.external import ExternalBot

__all__ = ["DEFAULT_TIMEOUT", "Comparison", "Difference", "ExternalBot", "Standing", "compare"]
