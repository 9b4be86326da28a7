"""Boards and positions in files, links and game IDs: one module a format."""

from deminer._io.formats.reading import load, load_all, loads
from deminer._io.formats.table import FORMATS, Format
from deminer._io.formats.writing import dumps, save

__all__ = ["FORMATS", "Format", "dumps", "load", "load_all", "loads", "save"]
