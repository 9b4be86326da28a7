"""The fewest clicks by a breadth-first search of every sequence, with the rules written anew."""

import numpy as np

from deminer import FLAG, Board, Game


def fewest_by_search(mask, cells, wrong_flags=True):
    """Without `wrong_flags` it puts no new flag on a safe cell, which lets it search more cells."""
    height, width = mask.shape
    places = [(row, col) for row in range(height) for col in range(width)]

    def bits(grid):
        return sum(1 << k for k, place in enumerate(places) if grid[place])

    around = [
        sum(1 << k for k, (r, c) in enumerate(places) if max(abs(r - row), abs(c - col)) == 1)
        for row, col in places
    ]
    mines, safe = bits(mask), bits(~mask)

    def opening(shown, flags, clicked):
        while clicked:
            k = clicked.bit_length() - 1
            shown |= 1 << k
            clicked = (clicked | (0 if around[k] & mines else around[k])) & ~shown & ~flags
        return shown

    def moves(shown, flags):
        for k, near in enumerate(around):
            if shown >> k & 1:
                clicked = near & ~shown & ~flags
                if (near & flags).bit_count() != (near & mines).bit_count():
                    continue
            else:
                clicked = 1 << k & ~flags
                if wrong_flags or (mines | flags) >> k & 1:
                    yield shown, flags ^ 1 << k
            if clicked and not clicked & mines:
                yield opening(shown, flags, clicked), flags

    level = {(bits(cells >= 0), bits(cells == FLAG))}
    seen, clicks = set(level), 0
    while not any(shown == safe for shown, _ in level):
        level = {after for state in level for after in moves(*state)} - seen
        seen |= level
        clicks += 1
    return clicks


def random_game(rng, height, width, moves, density=0.2):
    """After some random moves that do not lose. Wrong flags leave openings half open."""
    mask = rng.random((height, width)) < density
    mask[rng.integers(height), rng.integers(width)] = False
    game = Game(Board(mask))
    for _ in range(moves):
        after, cell = game.copy(), divmod(int(rng.integers(mask.size)), width)
        getattr(after, rng.choice(["reveal", "flag", "flag", "chord"]))(*cell)
        game = game if after.over else after
    return game


def wins(plan):
    """Whether each move changes the position, and the last one wins."""
    game = Game.from_position(plan.start, plan.board)
    for action, cell in plan.moves:
        before = game.cells.copy()
        getattr(game, action)(*cell)
        if np.array_equal(before, game.cells):
            return False
    return game.state == "won"
