"""A board's 3BV and its grade."""

from deminer._boards.metrics import Grade, bbbv, grade

__all__ = ["Grade", "bbbv", "grade"]
