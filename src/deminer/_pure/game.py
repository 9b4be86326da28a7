"""The game functions."""
