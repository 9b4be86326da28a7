"""The grid functions."""
