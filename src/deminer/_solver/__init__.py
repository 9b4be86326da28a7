"""Risks, moves, proofs and whole games: check the arguments, call the kernel, wrap the result."""
