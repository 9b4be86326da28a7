"""What `analyse` and `hint` share: their options, the study of their file, and its pictures."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Final, TypeAlias, TypeVar

import typer

from deminer._apps.cli._doubts import account_of, shown_on_error
from deminer._io import render
from deminer._io.atomic import write_whole
from deminer._io.formats.reading import Contents
from deminer._io.render import Drawable
from deminer._kernel.sides import SIDES
from deminer._kernel.types import Cell
from deminer._kernel.wording import listed, sentence
from deminer._services.study import IF_UNCUT, Study
from deminer._services.study.cuts import cut_that_fits
from deminer._solver.evaluation import Evaluation
from deminer._solver.explanation import Explanation, Hint
from deminer.errors import GameOver, InconsistentPosition, InvalidInput
from deminer.position import Position

if TYPE_CHECKING:
    from deminer._io.screenshot import Reading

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
class Findings:
    """`text` is the reason for the `move`, or says why there is none.

    If `cut_is_assumed`, nothing said where the board ends, and the study cuts every side.
    """

    study: Study
    move: Hint | None
    text: str
    evaluation: Evaluation | None
    reading: "Reading | None"
    cut_is_assumed: bool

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

    def save_pictures(
        self, thing: Drawable, proof: Explanation | None, png: Path | None, svg: Path | None
    ) -> None:
        mark, steps = self.move.cell if self.move else None, proof.steps if proof else ()
        doubtful = self.doubted(thing)
        if png is not None and self.reading:
            _save(png, render.png_over(self.reading, thing, mark=mark, doubtful=doubtful))
        elif png is not None:
            _save(png, render.png(thing, mark=mark, steps=steps))
        if svg is not None:
            _save(svg, render.svg(thing, mark=mark, steps=steps, doubtful=doubtful).encode())


def shows_typing(name: str) -> Callable[[Command], Command]:
    """Ends a command's help with how to type a position."""

    def add_help(command: Command) -> Command:
        command.__doc__ = f"{command.__doc__}\n{_HOW_TO_TYPE.format(command=name)}"
        return command

    return add_help


def study_file(game: Contents, *, win_chances: bool = False, **options: Any) -> Findings:
    """A text with no total is most often a crop, so its edges are not trusted unasked."""
    position, reading = game.position, game.reading
    assert position is not None
    if is_assumed := position.mines is None and not game.states_cut:
        position = Position(position.cells, None, SIDES)
    with shown_on_error(reading):
        if win_chances and position.mines is None:
            raise InvalidInput("win chances need the whole board and its total: give --mines N")
        try:
            study = Study(position, doubtful=reading.doubtful if reading else (), **options)
        except InconsistentPosition as error:
            raise _offering_a_cut(error, position) from None
    try:
        evaluation, move = study.evaluate() if win_chances else None, study.hint()
    except GameOver as error:
        return Findings(study, None, sentence(error), None, reading, is_assumed)
    return Findings(study, move, move.text, evaluation, reading, is_assumed)


def refuse_overwriting(file: str, *pictures: Path | None) -> None:
    for path in filter(None, pictures):
        with suppress(OSError):
            if path.is_file() and path.samefile(file):
                raise InvalidInput(f"{path} is the input: save the picture under another name")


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
