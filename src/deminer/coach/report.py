"""A review in words."""

from deminer._services.coach.report import paragraphs

__all__ = ["paragraphs"]
