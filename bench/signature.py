"""A fixed run whose signature changes when, and only when, a strategy's play does.

python -m bench.signature
"""

import zlib

from deminer import generate, solve
from deminer._solver.strategy import Strategy

GAMES = [
    ("expert", 120),
    ("intermediate", 60),
    ("beginner", 60),
    ("12x12/38", 40),
    ("50x30/310", 8),
]


def signature(strategy: Strategy) -> str:
    solutions = [
        solve(generate(level, (0, 0), seed=1, index=index), strategy=strategy)
        for level, games in GAMES
        for index in range(games)
    ]
    return f"{zlib.crc32(repr([each.guesses for each in solutions]).encode()):08x}"


if __name__ == "__main__":
    for name in ("fast", "strong", "best"):
        print(name, signature(name))
