"""`deminer review`."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Final

import click

from deminer._apps.cli import BAD_INPUT, _options
from deminer._apps.cli._grid import lines_of
from deminer._apps.cli._output import print_json, progress_bar, say
from deminer._apps.cli._reading import check_not_input
from deminer._apps.cli._reviewed import CLICK_HEADINGS, HEADINGS, Row, games_of, to_csv
from deminer._apps.cli._writing import check_csv_and_plot, write_csv, write_plot
from deminer._io.columns import aligned
from deminer._io.replays import FORMATS
from deminer._kernel.wording import counted
from deminer._services.coach import (
    NOT_FAIR,
    Review,
    click_habits,
    click_report,
    habits,
    report,
    review,
)
from deminer._services.coach.played import Played, is_record, moves_of
from deminer._services.coach.plot import plot as draw
from deminer._services.records import Records
from deminer._solver.evaluation import as_effort
from deminer.errors import DeminerError, InvalidInput

_REPLAY_SUFFIXES: Final = (*(f".{name}" for name in FORMATS), ".fsvf")
_COARSEST_CLOCK: Final = 10  # milliseconds


@dataclass(slots=True)
class _Batch:
    """Many games. One that comes again, in a copy or in another format, counts once."""

    judge: Callable[[Played], Review]
    with_moves: bool
    with_clicks: bool
    rows: list[Row] = field(default_factory=list)
    details: list[dict[str, object]] = field(default_factory=list)
    errors: list[dict[str, str]] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)  # with the cause
    _alike: dict[int, list[Row]] = field(default_factory=dict)

    def add(self, file: str, games: list[Played] | None = None) -> None:
        try:
            games = games or games_of(file)
            for number, played in enumerate(games, 1):
                self._add_game(f"{file}#{number}" if len(games) > 1 else file, played)
        except (DeminerError, OSError) as error:
            cause = str(getattr(error, "strerror", None) or error).removeprefix(f"{file}: ")
            self.errors.append({"file": file, "error": f"{file}: {cause}"})

    def _add_game(self, name: str, played: Played) -> None:
        clicks = tuple((move.action, move.cell) for move in moves_of(played))
        alike = self._alike.setdefault(hash((played.board.mask.tobytes(), clicks)), [])
        for row in alike:
            if abs(row.figures.milliseconds - played.milliseconds) <= _COARSEST_CLOCK:
                self.passed_over[name] = f"the same game as {row.file}"
                return
        found = self.judge(played)
        alike.append(row := Row.of(name, played, found, self.with_clicks))
        self.rows.append(row)
        if self.with_moves:
            self.details.append(row.to_json(found))


@click.command(epilog="FILE is a replay (AVF, RMV, MVF, EVF, EVFS, RAWVF), or a folder of them.")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--last", is_flag=True, help="Review the last game that you finished here.")
@click.option("--game", type=int, metavar="NUMBER", help="Review that game of deminer records.")
@click.option("--csv", metavar="PATH", help="Write a row a game; - prints them instead.")
@click.option("--plot", type=Path, help="Draw one game's win chance: PNG, SVG or PDF.")
@click.option("--effort", default=1.0, help="A multiple of the search's default work.")
@click.option("--no-guess", is_flag=True, help="Take the boards to need no guess.")
@click.option("--clicks", is_flag=True, help="Also hold each click against the fewest.")
@_options.as_json
def command(
    files: Sequence[str],
    last: bool,
    game: int | None,
    csv: str | None,
    plot: Path | None,
    effort: float,
    no_guess: bool,
    clicks: bool,
    as_json: bool,
) -> None:
    """Judge every move of a game, or sum up the habits in many."""
    if bool(files) + last + (game is not None) != 1:
        raise InvalidInput("give replay files or a folder, or else --last or --game NUMBER")
    judge = partial(review, effort=as_effort(effort), no_guess=no_guess or None)
    games: list[Played] = []
    if not files:
        games = [Records().game(game)]
    elif len(files) == 1 and not os.path.isdir(files[0]):  # noqa: PTH112 (as in _files_in)
        games = games_of(files[0])
    if csv and csv != "-" and (csv in files or csv.lower().endswith(_REPLAY_SUFFIXES)):
        raise InvalidInput(f"--csv takes the path to write, and {csv} is named as a replay")
    if plot is not None and len(games) != 1:
        raise InvalidInput("--plot draws one game, so give one file, or FILE#N of several games")
    for file in files:
        check_not_input(file, None if csv == "-" else csv, plot)
    check_csv_and_plot(csv, plot, as_json)
    if len(games) != 1:
        _review_many(_Batch(judge, as_json, clicks), files, games, csv)
        return
    with progress_bar("Reviewing") as progress:
        found = judge(games[0], progress=progress)
    name = files[0] if files else "last game" if last else f"game {game}"
    row = Row.of(name, games[0], found, clicks)
    if as_json:
        print_json(row.to_json(found))
    elif csv != "-":
        _print_review(row, found)
    _write_csv([row], csv)
    if plot is not None:
        write_plot(draw(found, row.title), plot)


def _review_many(batch: _Batch, names: Sequence[str], games: list[Played], csv: str | None) -> None:
    """`games` are those of the one file, if it has been read."""
    files = [file for name in names for file in _files_in(name, batch.passed_over)]
    if not files:
        _say_skipped(batch)
        raise InvalidInput(f"found no file that ends in {', '.join(_REPLAY_SUFFIXES)}")
    try:
        with progress_bar("Reviewing") as progress:
            for done, file in enumerate(files):
                progress(done, len(files))
                batch.add(file, games)
    except KeyboardInterrupt:
        _show_batch(batch, csv)
        say("Interrupted: these are the games that were reviewed.")
        raise
    _show_batch(batch, csv)
    if not batch.rows:
        raise click.exceptions.Exit(BAD_INPUT)


def _files_in(name: str, others: dict[str, str]) -> list[str]:
    """The games anywhere under a folder, or else the file itself. The rest go to `others`."""
    if not os.path.isdir(name):  # noqa: PTH112 (pathlib's raises for a long name)
        return [name]
    files = sorted(str(path) for path in Path(name).rglob("*") if path.is_file())
    others |= {file: "no replay" for file in files if not _holds_games(file)}
    return [file for file in files if file not in others]


def _holds_games(file: str) -> bool:
    if file.lower().endswith(".json"):
        with suppress(OSError), Path(file).open("rb") as stored:
            return is_record(stored.read(2**16))
    return file.lower().endswith(_REPLAY_SUFFIXES)


def _show_batch(batch: _Batch, csv: str | None) -> None:
    summed = habits(row.summary for row in batch.rows)
    clicked = click_habits(row.clicks for row in batch.rows if row.clicks)
    if batch.rows:
        _write_csv(batch.rows, csv)
    if batch.with_moves:
        skipped = {"errors": batch.errors, "passed_over": batch.passed_over}
        more = {"click_habits": clicked} if batch.with_clicks else {}
        print_json({"games": batch.details, "habits": summed} | more | skipped)
    elif csv != "-" and batch.rows:
        names = _short_names([Path(row.file) for row in batch.rows])
        table = [
            (name, *row.words(), *(row.click_words() if batch.with_clicks else ()))
            for name, row in zip(names, batch.rows, strict=True)
        ]
        headings = "File", *HEADINGS, *(CLICK_HEADINGS if batch.with_clicks else ())
        print(aligned([headings, *table], sys.stdout.encoding), end="\n\n")
        lines = report.habit_lines(summed) if summed else []
        lines += click_report.habit_lines(clicked) if clicked else []
        _print_wrapped([*lines, *_caveats(batch.rows)])
    sys.stdout.flush()
    _say_skipped(batch)


def _say_skipped(batch: _Batch) -> None:
    for error in batch.errors:
        say(f"Skipped {error['error']}")
    for file, cause in batch.passed_over.items():
        say(f"Passed over {file}: {cause}")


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
    if unfair := sum(NOT_FAIR in row.notes for row in rows):
        yield f"Judged as ordinary, since their boards need a guess: {counted(unfair, 'game')}."
    if wide := sum(row.with_clicks and row.clicks is None for row in rows):
        yield f"Too large for an exact count of clicks: {counted(wide, 'game')}."
    if any(row.summary.luck is not None and row.summary.given_up is None for row in rows):
        yield "Without the compiled core, most guesses are judged by their risk alone."


def _print_review(row: Row, found: Review) -> None:
    made = row.figures
    speed = "" if made.bbbv_per_second is None else f", 3BV/s {made.bbbv_per_second:.2f}"
    _print_wrapped([f"{row.title}. 3BV {made.bbbv:,}{speed}, clicks {made.clicks:,}."])
    on_clicks = click_report.paragraphs(row.clicks) if row.clicks else row.notes[len(found.notes) :]
    for paragraph in [*report.paragraphs(found), *on_clicks]:
        print()
        _print_wrapped([paragraph])


def _print_wrapped(paragraphs: Iterable[str]) -> None:
    print(*lines_of(*paragraphs), sep="\n")


def _write_csv(rows: Sequence[Row], path: str | None) -> None:
    if path is not None:
        text = to_csv(rows)
        # Without the mark, Excel reads names in the system's own encoding.
        write_csv(text, path, "ascii" if text.isascii() else "utf-8-sig")
