"""The sample functions."""
