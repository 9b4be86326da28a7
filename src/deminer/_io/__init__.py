"""Files, replays and pictures, in and out."""
