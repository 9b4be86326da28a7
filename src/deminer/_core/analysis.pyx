"""The analysis functions."""
