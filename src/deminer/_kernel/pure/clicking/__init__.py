"""The chords that clear a known board in the fewest clicks."""
