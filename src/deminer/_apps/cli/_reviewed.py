"""A game that `deminer review` has read and judged, and its row in each kind of output."""

import csv
import io
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Final

from deminer._apps.cli._reading import label
from deminer._boards.metrics import bbbv
from deminer._io.replays import load_replay
from deminer._kernel.wording import percent, printable, spreadsheet_text
from deminer._services.coach import (
    MISTAKES,
    VERDICTS,
    Review,
    Summary,
    review,
    review_moves,
    summarise,
)
from deminer._services.coach._review import Progress
from deminer._services.records import Record
from deminer.errors import InvalidInput
from deminer.game import State

HEADINGS: Final = ("Level", "Result", "Time", "3BV/s", "Luck", "Mistakes", "Lost by")

_COLUMNS: Final = (
    "file", "player", "level", "result", "seconds", "bbbv", "solved_bbbv", "bbbv_per_second",
    "clicks", "luck", *(verdict.replace(" ", "_") for verdict in VERDICTS), "given_up", "lost_by",
    "note",
)  # fmt: skip
_LARGEST_RECORD: Final = 2**28


@dataclass(frozen=True, slots=True)
class Row:
    file: str
    player: str
    seconds: float
    bbbv: int
    solved_bbbv: int  # by the player
    clicks: int
    notes: tuple[str, ...]
    summary: Summary

    @property
    def result(self) -> str:
        state = self.summary.state
        return str(state) if state in (State.WON, State.LOST) else "unfinished"

    @property
    def speed(self) -> float | None:
        return self.solved_bbbv / self.seconds if self.seconds else None

    @property
    def title(self) -> str:
        by = f" by {self.player}" if self.player else ""
        result = f"{self.result} {'after' if self.result == 'unfinished' else 'in'}"
        return printable(f"{self.summary.level}{by}, {result} {self.seconds:,.2f} s")

    def words(self) -> tuple[str, ...]:
        """Under HEADINGS."""
        game = self.summary
        return (
            str(game.level),
            self.result,
            f"{self.seconds:,.2f}",
            "-" if self.speed is None else f"{self.speed:.2f}",
            "not judged" if game.luck is None else percent(game.luck),
            "-" if game.luck is None else str(sum(game.counts[kind] for kind in MISTAKES)),
            game.lost_by or "-",
        )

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
            **{each.name: getattr(self, each.name) for each in fields(self)[:-1]},
            **{each.name: getattr(self.summary, each.name) for each in fields(Summary)},
            "won": found.state is State.WON,
            "bbbv_per_second": self.speed,
            "key_moves": [move.index for move in found.key_moves()],
            "moves": moves,
        }


def review_file(file: str, effort: float, progress: Progress | None) -> tuple[Row, Review]:
    """Of a replay, or of a record that was exported as JSON. An error names the file."""
    is_replay_file = file != "-" and Path(file).suffix.lower() != ".json"
    replay = load_replay(file) if is_replay_file else None
    try:
        if replay is None:
            data = _read_bytes(file)
            if file != "-" or data.removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
                return review_record(Record.from_json(data), file, effort, progress)
            replay = load_replay(data)
        found = review(replay, effort=effort, progress=progress)
    except InvalidInput as error:
        raise InvalidInput(f"{label(file)}: {error}") from None
    made = replay.statistics
    figures = replay.milliseconds / 1000, made.bbbv, made.solved_bbbv, made.clicks
    return Row(file, replay.player, *figures, found.notes, summarise(found)), found


def _read_bytes(file: str) -> bytes:
    if file != "-":
        with Path(file).open("rb") as stored:
            return stored.read(_LARGEST_RECORD)
    if sys.stdin is None:
        raise InvalidInput("it is closed")
    return sys.stdin.buffer.read(_LARGEST_RECORD)


def review_record(
    record: Record, name: str, effort: float, progress: Progress | None
) -> tuple[Row, Review]:
    history, board = record.history, record.board
    opening = history.opening(board)
    found = review_moves(
        opening, history.moves, start=record.start, effort=effort, progress=progress
    )
    solved = history.played(board).solved_bbbv - opening.solved_bbbv
    figures = record.milliseconds / 1000, bbbv(board), solved, record.clicks
    return Row(name, "", *figures, found.notes, summarise(found)), found


def to_csv(rows: Iterable[Row]) -> str:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(_COLUMNS)
    for row in rows:
        game = row.summary
        counts = [None if game.luck is None else game.counts[verdict] for verdict in VERDICTS]
        figures = row.seconds, row.bbbv, row.solved_bbbv, row.speed, row.clicks, game.luck
        names = spreadsheet_text(row.file), spreadsheet_text(row.player), game.level, row.result
        writer.writerow(
            [*names, *figures, *counts, game.given_up, game.lost_by, " ".join(row.notes)]
        )
    return file.getvalue()
