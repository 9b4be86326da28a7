"""Memory, numbers, bits and random streams: what knows nothing of the game."""
