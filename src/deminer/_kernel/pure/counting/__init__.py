"""Counting layouts, which gives the exact probabilities."""
