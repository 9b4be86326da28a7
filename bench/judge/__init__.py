"""Measures what `best` leaves unwon, by rollouts. `python -m bench.judge --help` has the method."""
