"""A review of clicks in words."""

from deminer._services.coach.click_report import habit_lines, paragraphs

__all__ = ["habit_lines", "paragraphs"]
