"""Choosing a guess."""
