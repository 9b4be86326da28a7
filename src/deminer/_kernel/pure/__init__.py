"""The pure-Python back end: the readable statement of what the core does."""
