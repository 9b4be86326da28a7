"""Play for the fewest clicks, without sight of the board."""
