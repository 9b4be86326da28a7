"""Referees for users' bots."""
