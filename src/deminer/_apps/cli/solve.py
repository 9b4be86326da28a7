"""`deminer solve`: one board, move by move."""

import math
from collections.abc import Iterator
from typing import Annotated, cast

import typer

from deminer._apps.cli._grid import print_grid
from deminer._apps.cli._options import (
    FirstClick,
    Index,
    Json,
    NoGuess,
    Seed,
    StartRule,
    StrategyName,
    names_a_level,
)
from deminer._apps.cli._output import print_json
from deminer._apps.cli._reading import InputFormat, Symbols, read_board
from deminer._boards.generation import Recipe
from deminer._kernel.checks import MAX_SOLVER_CELLS, as_seed, check_size
from deminer._kernel.types import Cell, Start
from deminer._kernel.wording import counted, percent
from deminer._solver.analysis import analyse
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
from deminer.level import Level


def command(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="A level, a file, a link, a game ID, or - for standard input."
        ),
    ] = None,
    level: Annotated[
        str | None, typer.Option(help="A preset or WxH/M, in place of FILE. Expert by default.")
    ] = None,
    seed: Seed = None,
    index: Index = 0,
    start: StartRule = None,
    no_guess: NoGuess = False,
    first_click: FirstClick = None,
    strategy: StrategyName = None,
    input_format: InputFormat = None,
    symbols: Symbols = None,
    as_json: Json = False,
) -> None:
    """Play one board, and give each move's reason or its risk."""
    if file is not None and level is None and names_a_level(file):
        file, level = None, file
    if file is None:
        if input_format is not None or symbols is not None:
            raise InvalidInput(f"{'--from' if symbols is None else '--symbols'} needs a FILE")
        seed = as_seed(seed)
        chosen = Level.parse("expert" if level is None else level)
        board, first_click = _deal(chosen, seed, index, start, no_guess, first_click)
    elif level is not None or seed is not None or start is not None or index or no_guess:
        raise InvalidInput(
            "give a FILE or --level, --seed, --index, --start and --no-guess, not both"
        )
    else:
        board = read_board(file, input_format, symbols=symbols)
    name = as_strategy(strategy)
    solution = solve(board, first_click, strategy=name)
    game = Game(Board(board.mask))
    steps = _replay(game, solution, name)
    if as_json:
        report = {key: getattr(solution, key) for key in ("won", "moves", "guesses", "reasons")}
        print_json(report | {"board": board, "seed": seed, "steps": list(steps)})
        return
    origin = "" if seed is None else f", seed {seed}" + f", index {index}" * bool(index)
    print(f"{board.level}{origin}\n")
    for number, step in enumerate(steps, 1):
        print(f"{number:>{len(str(len(solution.moves)))}}. {step}")
    print()
    print_grid(game.position)
    moves, guesses = len(solution.moves), len(solution.guesses)
    outcome = "Won" if solution.won else f"Lost at {solution.moves[-1]}"
    print(
        f"\n{outcome}, after {counted(moves, 'move')} with {guesses} guess{'es' * (guesses != 1)}."
    )


def _deal(
    level: Level, seed: int, index: int, start: str | None, no_guess: bool, click: Cell | None
) -> tuple[Board, Cell]:
    """The board and first click of the game that `simulate` plays at this seed and index."""
    check_size(*level.shape, MAX_SOLVER_CELLS)
    recipe = Recipe.of(level, start=cast(Start | None, start), no_guess=no_guess, seed=seed)
    if click is None:
        click = standard_first_click(level, recipe.start)
    return recipe.at(click).board(index), click


def _replay(game: Game, solution: Solution, strategy: Strategy) -> Iterator[Explanation]:
    """Make each move, and explain it from what could be seen before it."""
    guesses = set(solution.guesses)
    told: set[Cell] = set()
    mines = game.position.mines
    for number, cell in enumerate(solution.moves):
        if number == 0:
            yield Explanation(cell, math.nan, f"{cell} is the first click.")
        elif cell in guesses:
            analysis = analyse(game.position)
            risk = float(analysis.probabilities[cell])
            why = f"its risk is {percent(risk)} (estimated)."
            if analysis.exact:
                why = "it" + move_from(analysis, strategy, "safe").text.removeprefix(str(cell))
            yield Explanation(cell, risk, f"{cell} is a guess: {why}")
        else:
            yield prove(game.cells, mines, [cell], is_mine=False, told=told)
        game.reveal(*cell)
