"""Dealing, measuring and storing boards."""
