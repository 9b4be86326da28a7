"""A bot that needs nothing of deminer's, to show what a program in any language has to do.

    deminer compare fast "python examples/external_bot.py" --level beginner

It uses one clue at a time, and opens the first cell that may be safe when that proves nothing.
"""

import json
import sys

COVERED = -1


def choose(cells):
    grid = {(row, col): value for row, line in enumerate(cells) for col, value in enumerate(line)}
    covered = {cell for cell, value in grid.items() if value == COVERED}
    clues = [(value, covered & around(*cell)) for cell, value in grid.items() if value > 0]
    mines = {cell for value, near in clues if len(near) == value for cell in near}
    safe = {cell for value, near in clues if len(near & mines) == value for cell in near - mines}
    return sorted(safe) or [min(covered - mines)]


def around(row, col):
    return {(row + down, col + right) for down in (-1, 0, 1) for right in (-1, 0, 1)}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "hello":
            print(json.dumps({"protocol": 1}), flush=True)
        elif request["type"] == "move":
            print(json.dumps({"id": request["id"], "open": choose(request["cells"])}), flush=True)
