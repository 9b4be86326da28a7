"""What `analyse` and `hint` find out about a position, and the options that they share."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Final, TypeAlias, TypeVar

import typer

from deminer._apps.cli._doubts import Doubts, weigh
from deminer._io import render
from deminer._io.atomic import write_whole
from deminer._io.formats.reading import Contents
from deminer._io.render import Drawable
from deminer._kernel.sides import SIDES, Cut
from deminer._kernel.types import FLAG, Cell
from deminer._kernel.wording import listed
from deminer._services.coach.doubts import cut_that_fits
from deminer._solver.analysis import Analysis, analyse_quietly
from deminer._solver.evaluation import Evaluation, as_effort, evaluation_from
from deminer._solver.explanation import (
    Explanation,
    Hint,
    analyse_naming_conflict,
    hint_by,
    hint_from,
)
from deminer._solver.strategy import as_strategy
from deminer.errors import GameOver, InconsistentPosition, InvalidInput
from deminer.position import Position

Density: TypeAlias = Annotated[
    float | None,
    typer.Option("--density", help="With no total: the share of cells that are mines, as 0.2."),
]
Budget: TypeAlias = Annotated[float, typer.Option(help="A multiple of the default work.")]
Png: TypeAlias = Annotated[
    Path | None,
    typer.Option(metavar="OUT", help="Save a PNG picture: over a screenshot, if FILE is one."),
]
Svg: TypeAlias = Annotated[Path | None, typer.Option(metavar="OUT", help="Save an SVG picture.")]
Command = TypeVar("Command", bound=Callable[..., None])

NO_TOTAL: Final = "no total (--mines N), so the board may go on past any edge (--cut)"
IF_UNCUT: Final = "if the edges are the board's own"
_HOW_TO_TYPE: Final = """
Type a row to a line: 0 to 8 for an open cell, ? for a covered one and F for a flag. Most other
symbols, spaces between cells and labels round the grid are understood too.

\b
    $ deminer {command} - --mines 2
    01???
    0112?
    0001?
    (then Ctrl-D, or on Windows Ctrl-Z and Enter)

For part of a board, leave out --mines, and name the sides where it goes on: --cut right,bottom.
"""


@dataclass(frozen=True, slots=True)
class Study:
    """If `cut_is_assumed`, nothing said where the board ends, and `analysis` cuts every side.

    `safe_if_uncut` then holds the further cells that are safe if none is cut, and `move_if_uncut`
    one of them, where there is no safe move otherwise. With no `move`, `ending` says why.
    With an `evaluation`, the move is its best. A screenshot comes with `doubts`.
    """

    analysis: Analysis
    move: Hint | None
    ending: str
    cut_is_assumed: bool
    safe_if_uncut: list[Cell]
    move_if_uncut: Hint | None
    evaluation: Evaluation | None
    doubts: Doubts | None

    @property
    def drawing(self) -> Analysis | Evaluation:
        return self.evaluation or self.analysis

    @property
    def wrong_flags(self) -> list[Cell]:
        cells = self.analysis.position.cells
        return [cell for cell in self.analysis.safe if cells[cell] == FLAG]

    @property
    def advice(self) -> list[str]:
        """The move's reason, in paragraphs."""
        if self.doubts:
            return [self.ending, *self.doubts.paragraphs(self.move)]
        if self.move_if_uncut is None:
            return [self.ending]
        return [self.ending, f"But {IF_UNCUT} (--cut none), {self.move_if_uncut.text}"]


def shows_typing(name: str) -> Callable[[Command], Command]:
    """Ends a command's help with how to type a position."""

    def add_help(command: Command) -> Command:
        command.__doc__ = f"{command.__doc__}\n{_HOW_TO_TYPE.format(command=name)}"
        return command

    return add_help


def study(
    game: Contents,
    strategy: str | None,
    budget: float,
    density: float | None,
    effort: float | None = None,
) -> Study:
    """A text with no total is most often a crop, so its edges are not trusted unasked.

    With an `effort`, every move is evaluated.
    """
    position = game.position
    assert position is not None
    if effort is not None and position.mines is None:
        raise InvalidInput("win chances need the whole board and its total: give --mines N")
    name, is_assumed = as_strategy(strategy), position.mines is None and not game.states_cut
    analysis = _analyse(_cut(position, SIDES) if is_assumed else position, budget, density)
    evaluation = None
    try:
        if effort is None:
            move = hint_from(analysis, strategy=name, budget=budget)
        else:
            evaluation = evaluation_from(analysis, as_effort(effort))
            move = hint_by(evaluation)
        ending = move.text
    except GameOver as error:
        move, ending = None, f"{str(error).capitalize()}."

    more: list[Cell] = []
    other = None
    if is_assumed:
        with suppress(InconsistentPosition):
            uncut = analyse_quietly(_cut(position, ()), False, budget, density)
            more = sorted(set(uncut.safe) - set(analysis.safe))
            other = hint_from(uncut) if more and move is not None and move.risk else None
    doubts = weigh(game.reading, analysis, budget) if game.reading else None
    return Study(analysis, move, ending, is_assumed, more, other, evaluation, doubts)


def doubted(found: Study, thing: Drawable) -> list[Cell]:
    """The cells to mark in a drawing. A bare position gives none of the certain cells away."""
    if found.doubts is None:
        return []
    return found.doubts.reading.doubtful if isinstance(thing, Position) else found.doubts.marked


def refuse_overwriting(file: str, *pictures: Path | None) -> None:
    for path in filter(None, pictures):
        with suppress(OSError):
            if path.is_file() and path.samefile(file):
                raise InvalidInput(f"{path} is the input: save the picture under another name")


def save_pictures(
    thing: Drawable,
    found: Study,
    proof: Explanation | None,
    png: Path | None,
    svg: Path | None,
) -> None:
    mark, steps = found.move.cell if found.move else None, proof.steps if proof else ()
    doubtful = doubted(found, thing)
    if png is not None and found.doubts:
        _save(png, render.png_over(found.doubts.reading, thing, mark=mark, doubtful=doubtful))
    elif png is not None:
        _save(png, render.png(thing, mark=mark, steps=steps))
    if svg is not None:
        _save(svg, render.svg(thing, mark=mark, steps=steps, doubtful=doubtful).encode())


def _save(path: Path, picture: bytes) -> None:
    with write_whole(path) as file:
        file.write(picture)


def _cut(position: Position, cut: Cut) -> Position:
    return Position(position.cells, None, cut)


def _analyse(position: Position, budget: float, density: float | None) -> Analysis:
    """Where the clues would fit if the board went on, the error says past which sides."""
    try:
        return analyse_naming_conflict(position, budget, density)
    except InconsistentPosition as error:
        if not error.clues or not (cut := cut_that_fits(position)):
            raise
        edges = listed([side for side in cut if side not in position.cut])
        options = f"--cut {','.join(cut)}" + " --mines unknown" * (position.mines is not None)
        lead, cause = str(error).split(": ", 1)
        raise InconsistentPosition(
            f"{lead}, unless the board goes on past the {edges} ({options}): {cause}", error.clues
        ) from None
