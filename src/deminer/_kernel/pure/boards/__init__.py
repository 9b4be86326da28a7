"""Boards: the rules of a game, their metrics, and whether they are fair."""
