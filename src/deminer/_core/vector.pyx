"""The vector functions."""
