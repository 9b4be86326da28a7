"""The calls that bots make most, beside a NumPy copy of the same cells."""

from functools import partial

from bench.positions import positions_from_play
from bench.races import Peer, Race, Work, timed
from deminer import Game, Position, analyse, best_move, hint


def on_expert(job: str) -> Work:
    game = Game("expert", (3, 3), start="opening", seed=1)
    position = game.position
    cells = position.cells
    return Work(
        {
            "NumPy": lambda: cells.copy(),
            "`Position(cells, mines)`": lambda: Position(cells, 99),
            "`Game(level, first_click)`": lambda: Game("expert", (3, 3), seed=1),
            "`game.position`": lambda: game.position,
            "`position.with_cell`": lambda: position.with_cell((15, 29), 1),
            "`game.copy`": lambda: game.copy(),
        }[job]
    )


bench_small_calls = timed(
    *(
        Race(
            f"{job}, expert",
            core=partial(on_expert, job),
            peers=[Peer("A NumPy copy of the cells", "numpy", partial(on_expert, "NumPy"), least)],
            topic="grids",
        )
        for job, least in (
            ("`Position(cells, mines)`", None),
            ("`Game(level, first_click)`", None),
            ("`game.position`", 0.167),
            ("`position.with_cell`", 0.167),
            ("`game.copy`", 0.1),
        )
    )
)


def with_a_safe_cell(ask, games: int) -> Work:
    found = positions_from_play(games, guesses_only=False, every=20)
    positions = [position for position in found if analyse(position).safe]
    return Work(lambda: [ask(position) for position in positions], len(positions))


bench_safe_moves = timed(
    *(
        Race(
            f"`{ask.__name__}` where a cell is safe, expert",
            core=partial(with_a_safe_cell, ask, games),
            rounds=3,
            topic="bots",
        )
        for ask, games in ((best_move, 100), (hint, 20))
    )
)
