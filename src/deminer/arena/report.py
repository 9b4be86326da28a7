"""A comparison as a table, as CSV or as a chart."""

from deminer._services.arena.report import plot, table, to_csv

__all__ = ["plot", "table", "to_csv"]
