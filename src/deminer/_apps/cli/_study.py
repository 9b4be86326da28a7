"""What `analyse` and `hint` share: their options, the study of their file, and its pictures."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import click

from deminer._apps.cli import _options
from deminer._apps.cli._doubts import account_of, shown_on_error
from deminer._apps.cli._reading import A_FILE, check_not_input, position_options, read_fragment
from deminer._io import render
from deminer._io.atomic import write_whole
from deminer._io.render import Drawable
from deminer._kernel.types import Cell
from deminer._kernel.wording import listed, sentence
from deminer._services.study import IF_UNCUT, Study
from deminer._services.study.cuts import cut_that_fits
from deminer._solver.efficiency import as_goal
from deminer._solver.evaluation import Evaluation
from deminer._solver.explanation import Explanation, Hint
from deminer.errors import GameOver, InconsistentPosition, InvalidInput
from deminer.position import Position

if TYPE_CHECKING:
    from deminer._io.screenshot import Reading

NO_TOTAL: Final = "no total (--mines N), so the board may go on past any edge (--cut)"
_HOW_TO_TYPE: Final = """
{file}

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

study_options = _options.together(
    click.argument("file"),
    position_options,
    click.option("--density", type=float, help="With no total: the share of mines, as 0.2."),
    click.option("--png", type=Path, help="Save a PNG picture: over a screenshot, if FILE is one."),
    click.option("--svg", type=Path, help="Save an SVG picture."),
    click.option(
        "--strategy", help="fast, strong or best: its guess, and not the best win chance."
    ),
    click.option("--budget", default=1.0, help="A multiple of the default work."),
    _options.as_json,
)


@dataclass(frozen=True, slots=True)
class FileStudy:
    """`text` is the reason for the `move`, or says why there is none.

    If `cut_is_assumed`, nothing said where the board ends, so the study takes it to go on.
    """

    study: Study
    reading: "Reading | None"
    cut_is_assumed: bool
    png: Path | None
    svg: Path | None
    text: str
    move: Hint | None = None
    evaluation: Evaluation | None = None

    @property
    def advice(self) -> list[str]:
        """The move's reason and its caveats, in paragraphs."""
        caveats = [text for each in (self.move, self.evaluation) if each for text in each.caveats]
        settled = [text.replace(IF_UNCUT, f"{IF_UNCUT} (--cut none)") for text in caveats]
        return [self.text, *dict.fromkeys(settled), *account_of(self.reading)]

    def doubted(self, thing: Drawable) -> list[Cell]:
        """The cells to mark in a drawing. A bare position gives none of the certain cells away."""
        resting = [] if isinstance(thing, Position) else self.study.resting_on_doubts
        return sorted({*self.study.doubtful, *resting})

    def doubts_as_json(self) -> dict[str, object]:
        if self.reading is None:
            return {}
        names = "position", "doubtful", "notes", "box", "lost", "counted"
        return {name: getattr(self.reading, name) for name in names} | {
            "rests_on_doubts": self.study.resting_on_doubts,
            "move_rests_on_doubts": self.study.rests_on_doubts(self.move),
        }

    def save_pictures(self, thing: Drawable, proof: Explanation | None) -> None:
        mark, steps = self.move.cell if self.move else None, proof.steps if proof else ()
        doubtful, png, svg = self.doubted(thing), self.png, self.svg
        if png is not None and self.reading:
            _save(png, render.png_over(self.reading, thing, mark=mark, doubtful=doubtful))
        elif png is not None:
            _save(png, render.png(thing, mark=mark, steps=steps))
        if svg is not None:
            _save(svg, render.svg(thing, mark=mark, steps=steps, doubtful=doubtful).encode())


def how_to_type(command: str) -> str:
    return _HOW_TO_TYPE.format(file=A_FILE, command=command)


def study_file(
    file: str,
    *,
    png: Path | None,
    svg: Path | None,
    strategy: str | None,
    budget: float,
    density: float | None,
    effort: float | None = None,
    goal: str = "win",
    **options: Any,
) -> FileStudy:
    """With an `effort`, every move is evaluated."""
    goal = as_goal(goal)
    check_not_input(file, png, svg)
    game = read_fragment(file, **options)
    position, reading = game.position, game.reading
    assert position is not None
    if cut := game.assumed_cut:
        position = Position(position.cells, None, cut)
    with shown_on_error(reading):
        if effort is not None and position.mines is None:
            raise InvalidInput("win chances need the whole board and its total: give --mines N")
        try:
            study = Study(
                position,
                strategy=strategy,
                budget=budget,
                effort=1 if effort is None else effort,
                density=density,
                doubtful=reading.doubtful if reading else (),
                assumes_total=bool(reading and reading.counted),
            )
        except InconsistentPosition as error:
            raise _offering_a_cut(error, position) from None
    given = study, reading, bool(cut), png, svg
    try:
        move = study.hint(goal)
    except GameOver as error:
        return FileStudy(*given, sentence(error))
    return FileStudy(*given, move.text, move, None if effort is None else study.evaluate())


def _save(path: Path, picture: bytes) -> None:
    with write_whole(path) as file:
        file.write(picture)


def _offering_a_cut(error: InconsistentPosition, position: Position) -> InconsistentPosition:
    """Where the clues would fit if the board went on, the error says past which sides."""
    if not error.clues or not (cut := cut_that_fits(position)):
        return error
    edges = listed([side for side in cut if side not in position.cut])
    options = f"--cut {','.join(cut)}" + " --mines unknown" * (position.mines is not None)
    lead, cause = str(error).split(": ", 1)
    return InconsistentPosition(
        f"{lead}, unless the board goes on past the {edges} ({options}): {cause}", error.clues
    )
