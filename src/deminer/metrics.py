"""A board's 3BV and its grade."""

from deminer._boards.metrics import Grade, bbbv, grade, solved_bbbv

__all__ = ["Grade", "bbbv", "grade", "solved_bbbv"]
