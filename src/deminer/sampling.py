"""Layouts drawn at random from all that fit a position."""

from deminer._solver.sampling import sample

__all__ = ["sample"]
