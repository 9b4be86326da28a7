"""A review's win chances as a chart."""

from deminer._services.coach.plot import plot

__all__ = ["plot"]
