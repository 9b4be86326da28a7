"""A player's game with its clock, score and record: what the terminal and the browser share."""
