"""A game that `deminer review` has read and judged, and its row in each kind of output."""

import csv
import io
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Final, Self

from deminer._apps.cli._reading import label
from deminer._io.replays import load_replays
from deminer._kernel.wording import percent, printable, sentence, spreadsheet_text
from deminer._services.coach import (
    MISTAKES,
    VERDICTS,
    ClickReview,
    Review,
    Summary,
    click_report,
    summarise,
)
from deminer._services.coach.played import Played, figures_of, games_in, player_of
from deminer._services.records import Figures, Record
from deminer.errors import BudgetExceeded, InvalidInput
from deminer.game import State

HEADINGS: Final = ("Level", "Result", "Time", "3BV/s", "Luck", "Mistakes", "Lost by")
CLICK_HEADINGS: Final = ("Clicks", "Fewest", "Wasted", "Idle")

_FIGURES: Final = ("seconds", "bbbv", "solved_bbbv", "bbbv_per_second", "clicks")
_COLUMNS: Final = (
    "file", "player", "level", "result", *_FIGURES, "luck",
    *(verdict.replace(" ", "_") for verdict in VERDICTS), "given_up", "lost_by", "note",
)  # fmt: skip
_CLICK_COLUMNS: Final = (
    "fewest_clicks", "efficiency", "best_efficiency", "wasted_clicks", "idle_clicks",
    "unused_flags", "empty_chords", "missed_chords",
)  # fmt: skip
_LARGEST_RECORD: Final = 2**28


@dataclass(frozen=True, slots=True)
class Row:
    file: str
    player: str
    figures: Figures
    notes: tuple[str, ...]
    summary: Summary
    with_clicks: bool
    clicks: ClickReview | None  # None too if the board is past an exact count

    @classmethod
    def of(cls, name: str, played: Played, found: Review, with_clicks: bool = False) -> Self:
        notes, clicks = found.notes, None
        try:
            clicks = found.clicks() if with_clicks else None
        except BudgetExceeded as error:
            notes += (sentence(error),)
        told = name, player_of(played), figures_of(played), notes, summarise(found)
        return cls(*told, with_clicks, clicks)

    @property
    def result(self) -> str:
        state = self.summary.state
        return str(state) if state in (State.WON, State.LOST) else "unfinished"

    @property
    def title(self) -> str:
        by = f" by {self.player}" if self.player else ""
        result = f"{self.result} {'after' if self.result == 'unfinished' else 'in'}"
        return printable(f"{self.summary.level}{by}, {result} {self.figures.seconds:,.2f} s")

    def words(self) -> tuple[str, ...]:
        """Under HEADINGS."""
        game = self.summary
        return (
            str(game.level),
            self.result,
            f"{self.figures.seconds:,.2f}",
            self.figures.words()["3BV/s"],
            "not judged" if game.luck is None else percent(game.luck),
            "-" if game.luck is None else str(sum(game.counts[kind] for kind in MISTAKES)),
            game.lost_by or "-",
        )

    def click_words(self) -> tuple[str, ...]:
        """Under CLICK_HEADINGS."""
        if (made := self.clicks) is None:
            return ("-",) * len(CLICK_HEADINGS)
        counts = made.clicks, made.plan.clicks, made.wasted_clicks, made.idle_clicks
        return tuple(f"{count:,}" for count in counts)

    def click_figures(self) -> dict[str, object]:
        if (made := self.clicks) is None:
            return dict.fromkeys(_CLICK_COLUMNS if self.with_clicks else ())
        best = made.plan.efficiency if made.plan.clicks else None
        totals = made.plan.clicks, made.efficiency, best, made.wasted_clicks, made.idle_clicks
        faults = len(made.unused_flags), made.empty_chords, len(made.missed_chords)
        return dict(zip(_CLICK_COLUMNS, (*totals, *faults), strict=True))

    def to_json(self, found: Review) -> dict[str, object]:
        moves = [
            {each.name: getattr(move, each.name) for each in fields(move)}
            | {
                "move": move.move._asdict(),
                "given_up": move.given_up,
                "survival": move.survival,
                "fatal": move.fatal,
            }
            for move in found.moves
        ]
        for move in moves:
            del move["position"]
        return {
            **{name: getattr(self, name) for name in ("file", "player", "notes")},
            **{name: getattr(self.figures, name) for name in _FIGURES},
            **{each.name: getattr(self.summary, each.name) for each in fields(Summary)},
            "no_guess": found.no_guess,
            "won": found.state is State.WON,
            "key_moves": [move.index for move in found.key_moves()],
            "moves": moves,
            **self.click_figures(),
            **({} if self.clicks is None else _click_details(self.clicks)),
        }


def _click_details(made: ClickReview) -> dict[str, object]:
    losses = [
        {name: getattr(loss, name) for name in ("moves", "clicks", "better", "was_in_sight")}
        | {"text": click_report.moment(made, loss).text}
        for loss in made.losses
    ]
    return {"plan": made.plan.moves, "wasted": made.wasted, "losses": losses}


def games_of(file: str) -> list[Played]:
    """Those of a replay file, or the record that was exported as JSON. An error names the file."""
    if (one := re.fullmatch(r"(.+)#([1-9][0-9]{0,8})", file)) and not Path(file).exists():
        if not (chosen := games_of(one[1])[int(one[2]) - 1 :][:1]):
            raise InvalidInput(f"{label(one[1])} has no game {one[2]}")
        return chosen
    if file != "-" and Path(file).suffix.lower() != ".json":
        return [*load_replays(file)]
    try:
        if file != "-":
            with Path(file).open("rb") as stored:
                return [Record.from_json(stored.read(_LARGEST_RECORD))]
        if sys.stdin is None:
            raise InvalidInput("it is closed")
        return games_in(sys.stdin.buffer.read(_LARGEST_RECORD))
    except InvalidInput as error:
        raise InvalidInput(f"{label(file)}: {error}") from None


def to_csv(rows: Sequence[Row]) -> str:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow([*_COLUMNS, *(rows[0].click_figures() if rows else ())])
    for row in rows:
        game = row.summary
        counts = [None if game.luck is None else game.counts[verdict] for verdict in VERDICTS]
        figures = *(getattr(row.figures, name) for name in _FIGURES), game.luck
        names = spreadsheet_text(row.file), spreadsheet_text(row.player), game.level, row.result
        verdicts = *counts, game.given_up, game.lost_by, " ".join(row.notes)
        writer.writerow([*names, *figures, *verdicts, *row.click_figures().values()])
    return file.getvalue()
