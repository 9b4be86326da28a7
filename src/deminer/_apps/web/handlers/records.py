"""The Records page: the tables of `deminer records`."""

from collections.abc import Iterable
from typing import Any

from deminer._services.engine.keys import Keys
from deminer._services.records import ListedGame, Records
from deminer._services.records.tables import ENTRIES, STANDINGS, entry_row, name_of, standing_row
from deminer.level import Level


def tables(request: Keys) -> dict[str, Any]:
    """With a `level`, the last games are that level's, and come with its best games."""
    records, chosen = Records(), request.get("level")
    level = None if chosen is None else Level.parse(chosen)
    standings = records.standings()
    rankings = {"Best times": records.best, "Best efficiency": records.most_efficient}
    best = {
        f"{title}: {name_of(each.level, each.kind)}": _rows(ranking(each.level, each.kind))
        for each in standings
        if each.level == level
        for title, ranking in rankings.items()
    }
    return {
        "headings": {"standings": STANDINGS, "entries": ENTRIES},
        "standings": [{"level": each.level, "words": standing_row(each)} for each in standings],
        "best": {name: rows for name, rows in best.items() if rows},
        "latest": _rows(records.latest(level, 25)),
        "streak": records.streak(),
    }


def game(request: Keys) -> bytes:
    return Records().game(request.get("number")).to_json().encode()


def _rows(entries: Iterable[ListedGame]) -> list[dict[str, Any]]:
    return [
        {
            "number": entry.number,
            "name": name_of(entry.level, entry.kind),
            "words": entry_row(entry),
            "aids": entry.aids,
        }
        for entry in entries
    ]
