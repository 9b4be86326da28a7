"""`deminer solve`: one board, move by move."""

import math
from collections.abc import Iterator
from typing import Any

import click

from deminer._apps.cli import _options
from deminer._apps.cli._grid import print_grid
from deminer._apps.cli._output import print_json
from deminer._apps.cli._reading import A_FILE, grid_options, read_board, refuse_grid_options
from deminer._boards.generation import Recipe
from deminer._boards.metrics import bbbv
from deminer._kernel.checks import MAX_SOLVER_CELLS, as_seed, check_size
from deminer._kernel.types import Cell, Start
from deminer._kernel.wording import counted, percent
from deminer._services.study import efficient_move
from deminer._solver.analysis import analyse
from deminer._solver.efficiency import Goal
from deminer._solver.explanation import Explanation, prove
from deminer._solver.strategy import (
    Solution,
    Strategy,
    as_strategy,
    move_from,
    solve,
    standard_first_click,
)
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.game import Game


@click.command(epilog=f"{A_FILE} It may be a level too.")
@click.argument("file", required=False)
@click.option("--level", help="A preset or WxH/M, in place of FILE. Expert by default.")
@_options.dealing
@_options.strategy
@_options.goal
@grid_options
@_options.as_json
def command(
    file: str | None,
    level: str | None,
    seed: int | None,
    index: int,
    start: Start | None,
    first_click: Cell | None,
    no_guess: bool,
    strategy: str | None,
    goal: Goal,
    as_json: bool,
    **options: Any,
) -> None:
    """Play one board, and give each move's reason or its risk."""
    if file is not None and level is None and _options.names_a_level(file):
        file, level = None, file
    if file is None:
        refuse_grid_options("needs a FILE", **options)
        seed, level = as_seed(seed), "expert" if level is None else level
        # The game that `simulate` plays at this seed and index.
        recipe = Recipe.of(level, start=start, no_guess=no_guess, seed=seed)
        check_size(*recipe.level.shape, MAX_SOLVER_CELLS)
        first_click = first_click or standard_first_click(recipe.level, recipe.start)
        board = recipe.at(first_click).board(index)
    elif level is not None or seed is not None or start is not None or index or no_guess:
        raise InvalidInput(
            "give a FILE or --level, --seed, --index, --start and --no-guess, not both"
        )
    else:
        board, _ = read_board(file, **options)
    name = as_strategy(strategy)
    solution = solve(board, first_click, strategy=name, goal=goal)
    game = Game(Board(board.mask))
    steps = _replay(game, solution, name, goal)
    moves, guesses = len(solution.moves), len(solution.guesses)
    efficiency = bbbv(board) / moves if solution.won else None
    if as_json:
        keys = "won", "moves", "actions", "guesses", "reasons"
        report = {key: getattr(solution, key) for key in keys} | {"efficiency": efficiency}
        print_json(report | {"board": board, "seed": seed, "steps": list(steps)})
        return
    origin = "" if seed is None else f", seed {seed}" + f", index {index}" * bool(index)
    print(f"{board.level}{origin}\n")
    for number, step in enumerate(steps, 1):
        print(f"{number:>{len(str(moves))}}. {step}")
    print()
    print_grid(game.position)
    outcome = "Won" if solution.won else f"Lost at {solution.moves[-1]}"
    made = counted(moves, "move" if goal == "win" else "click")
    print(f"\n{outcome}, after {made} with {guesses} guess{'es' * (guesses != 1)}.")
    if goal == "efficiency" and efficiency:
        print(f"The 3BV is {bbbv(board)}, so the efficiency is {efficiency:.0%}.")


def _replay(
    game: Game, solution: Solution, strategy: Strategy, goal: Goal
) -> Iterator[Explanation]:
    """Make each move, and explain it from what could be seen before it."""
    guesses = set(solution.guesses)
    told: set[Cell] = set()
    mines = game.position.mines
    for number, (action, cell) in enumerate(solution.actions):
        if number == 0:
            yield Explanation(cell, math.nan, f"{cell} is the first click.")
        elif action == "reveal" and cell in guesses:
            analysis = analyse(game.position)
            risk = float(analysis.probabilities[cell])
            why = f"its risk is {percent(risk)} (estimated)."
            if analysis.exact:
                why = "it" + move_from(analysis, strategy, "safe").text.removeprefix(str(cell))
            yield Explanation(cell, risk, f"{cell} is a guess: {why}")
        elif goal == "efficiency":
            yield Explanation(cell, 0.0, efficient_move(game.position, strategy=strategy).text)
        else:
            yield prove(game.cells, mines, [cell], is_mine=False, told=told)
        getattr(game, action)(*cell)
