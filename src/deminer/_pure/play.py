"""The play functions."""
