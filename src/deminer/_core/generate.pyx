"""The generate functions."""
