"""Fits the network that ranks the clicks of `efficient_move`."""
