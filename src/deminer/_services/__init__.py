"""What the front ends share: the study of a position, the coach, games, records and contests."""
