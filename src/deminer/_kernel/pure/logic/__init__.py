"""What a player knows, and the cheap rules that add to it."""
