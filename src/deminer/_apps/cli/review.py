"""`deminer review`."""

import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Final

import typer

from deminer._apps.cli import BAD_INPUT
from deminer._apps.cli._grid import lines_of
from deminer._apps.cli._options import Json
from deminer._apps.cli._output import print_json, progress_bar, say
from deminer._apps.cli._reviewed import HEADINGS, Row, review_file, review_record, to_csv
from deminer._apps.cli._writing import check_output
from deminer._io.atomic import write_whole
from deminer._io.columns import aligned
from deminer._io.replays import FORMATS
from deminer._kernel.checks import as_choice
from deminer._kernel.extras import require
from deminer._kernel.wording import counted
from deminer._services.coach import Review, habits, report
from deminer._services.coach.plot import plot as draw
from deminer._services.records import Records
from deminer._solver.evaluation import as_effort
from deminer.errors import DeminerError, InvalidInput

_PLOT_SUFFIXES: Final = (".png", ".svg", ".pdf")
_REPLAY_SUFFIXES: Final = (*(f".{name}" for name in FORMATS), ".fsvf")


@dataclass(slots=True)
class _Batch:
    rows: list[Row] = field(default_factory=list)
    details: list[dict[str, object]] = field(default_factory=list)
    errors: list[dict[str, str]] = field(default_factory=list)


def command(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...", help="Replays (AVF, RMV, MVF, EVF, RAWVF), or folders of them."
        ),
    ] = None,
    last: Annotated[
        bool, typer.Option("--last", help="Review the last game that you finished here.")
    ] = False,
    game: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Review that game of deminer records.")
    ] = None,
    json: Json = False,
    csv: Annotated[
        str | None,
        typer.Option("--csv", metavar="PATH", help="Write a row a game; - prints them instead."),
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Draw one game's win chance: PNG, SVG or PDF."),
    ] = None,
    effort: Annotated[float, typer.Option(help="A multiple of the search's default work.")] = 1.0,
) -> None:
    """Judge every move of a game, or sum up the habits in many."""
    if bool(files) + last + (game is not None) != 1:
        raise InvalidInput("give replay files or a folder, or else --last or --game NUMBER")
    files, effort = files or [], as_effort(effort)
    are_many = len(files) > 1 or any(map(os.path.isdir, files))
    _check_outputs(files, csv, plot, json, are_many)
    if are_many:
        _review_many(files, effort, json, csv)
        return
    with progress_bar("Reviewing") as progress:
        if files:
            row, found = review_file(files[0], effort, progress)
        else:
            name = "last game" if last else f"game {game}"
            row, found = review_record(Records().game(game), name, effort, progress)
    if json:
        print_json(row.to_json(found))
    elif csv != "-":
        _print_review(row, found)
    _write_csv([row], csv)
    if plot is not None:
        with write_whole(plot) as file, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # from a name in another script
            draw(found, row.title).savefig(file, format=plot.suffix[1:].lower())


def _check_outputs(
    files: Sequence[str], csv: str | None, plot: Path | None, as_json: bool, are_many: bool
) -> None:
    """Find a fault now, and not after a long folder."""
    if csv == "-" and as_json:
        raise InvalidInput("--json and --csv - cannot both have standard output")
    if csv is not None and csv != "-":
        if csv in files or csv.lower().endswith(_REPLAY_SUFFIXES):
            raise InvalidInput(f"--csv takes the path to write, and {csv} is named as a replay")
        check_output(csv)
    if plot is not None:
        if are_many:
            raise InvalidInput("--plot draws one game, so give one file")
        require("matplotlib", "plot", "Drawing a plot")
        as_choice(plot.suffix.lower(), "the plot's suffix", _PLOT_SUFFIXES)
        check_output(plot)


def _review_many(names: Sequence[str], effort: float, as_json: bool, csv: str | None) -> None:
    files, batch = [file for name in names for file in _files_in(name)], _Batch()
    if not files:
        raise InvalidInput(f"found no file that ends in {', '.join(_REPLAY_SUFFIXES)}")
    try:
        with progress_bar("Reviewing") as progress:
            for done, file in enumerate(files):
                progress(done, len(files))
                _add(batch, file, effort, as_json)
    except KeyboardInterrupt:
        _show_batch(batch, as_json, csv)
        say("Interrupted: these are the games that were reviewed.")
        raise
    _show_batch(batch, as_json, csv)
    if not batch.rows:
        raise typer.Exit(BAD_INPUT)


def _files_in(name: str) -> list[str]:
    """The replays anywhere under a folder, or else the file itself."""
    if not os.path.isdir(name):  # noqa: PTH112 (pathlib's raises for a long name)
        return [name]
    found = (path for path in Path(name).rglob("*") if path.suffix.lower() in _REPLAY_SUFFIXES)
    return sorted(str(path) for path in found if path.is_file())


def _add(batch: _Batch, file: str, effort: float, with_moves: bool) -> None:
    try:
        row, found = review_file(file, effort, None)
    except (DeminerError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else None
        batch.errors.append({"file": file, "error": f"{file}: {cause}" if cause else str(error)})
        return
    if with_moves:
        batch.details.append(row.to_json(found))
    batch.rows.append(row)


def _show_batch(batch: _Batch, as_json: bool, csv: str | None) -> None:
    summed = habits(row.summary for row in batch.rows)
    if batch.rows:
        _write_csv(batch.rows, csv)
    if as_json:
        print_json({"games": batch.details, "habits": summed, "errors": batch.errors})
    elif csv != "-" and batch.rows:
        names = _short_names([Path(row.file) for row in batch.rows])
        table = [(name, *row.words()) for name, row in zip(names, batch.rows, strict=True)]
        print(aligned([("File", *HEADINGS), *table], sys.stdout.encoding), end="\n\n")
        _print_wrapped([*(report.habit_lines(summed) if summed else ()), *_caveats(batch.rows)])
    sys.stdout.flush()
    for error in batch.errors:
        say(f"Skipped {error['error']}")


def _short_names(paths: Sequence[Path]) -> list[str]:
    """Without the folder that they all lie in."""
    shared = set.intersection(*(set(path.parents) for path in paths))
    deepest = max(shared, key=lambda folder: len(folder.parts), default=None)
    return [str(path if deepest is None else path.relative_to(deepest)) for path in paths]


def _caveats(rows: Sequence[Row]) -> Iterable[str]:
    if (players := len({row.player for row in rows})) > 1:
        yield f"These games have {players:,} players' names."
    if unjudged := sum(row.summary.luck is None for row in rows):
        yield f"Not judged, since mines move during play: {counted(unjudged, 'game')}."
    if any(row.summary.luck is not None and row.summary.given_up is None for row in rows):
        yield "Without the compiled core, most guesses are judged by their risk alone."


def _print_review(row: Row, found: Review) -> None:
    speed = "" if row.speed is None else f", 3BV/s {row.speed:.2f}"
    _print_wrapped([f"{row.title}. 3BV {row.bbbv:,}{speed}, clicks {row.clicks:,}."])
    for paragraph in report.paragraphs(found):
        print()
        _print_wrapped([paragraph])


def _print_wrapped(paragraphs: Iterable[str]) -> None:
    print(*lines_of(*paragraphs), sep="\n")


def _write_csv(rows: Sequence[Row], path: str | None) -> None:
    if path == "-":
        print(to_csv(rows).replace("\r\n", "\n"), end="")
    elif path is not None:
        with write_whole(path) as file:
            text = to_csv(rows)
            # Without the mark, Excel reads names in the system's own encoding.
            file.write(text.encode("ascii" if text.isascii() else "utf-8-sig"))
