"""Reads a position from a picture of any Minesweeper."""

from deminer._io.screenshot import Reading, is_picture, read_screenshot

__all__ = ["Reading", "is_picture", "read_screenshot"]
