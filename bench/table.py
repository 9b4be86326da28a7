"""The benchmarks' rows, as the summary and the manual show them."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich import box
from rich.table import Table

_HEADS = "Job", "Core", "Fallback", "Peer", "Ratio"
_UNITS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}


@dataclass(frozen=True)
class Row:
    """One job, with figures as they are printed. `met` is None if there is nothing to judge."""

    job: str
    core: str
    fallback: str = ""
    peer: str = ""
    result: str = ""
    target: str = ""
    met: bool | None = None
    topic: str = ""  # the table of docs/benchmarks.md that shows it, if any does


def race(
    job: str,
    *,
    core: float,
    fallback: float | None = None,
    peer_name: str,
    peer: float | None,
    target: float | None = None,
    topic: str = "",
) -> Row:
    """A row from seconds per item. `peer` is None when that peer is not installed."""
    ratio = None if peer is None else peer / core
    return Row(
        job,
        duration(core),
        "" if fallback is None else duration(fallback),
        f"{peer_name}: {'missing' if peer is None else duration(peer)}",
        "" if ratio is None else f"{ratio:,.{0 if ratio >= 100 else 1 if ratio >= 3 else 2}f}x",
        "" if target is None else f"{target:g}x",
        None if ratio is None or target is None else ratio >= target,
        topic,
    )


def duration(seconds: float) -> str:
    unit = next((unit for unit, size in _UNITS.items() if seconds < 999.5 * size), "s")
    return f"{seconds / _UNITS[unit]:.3g} {unit}"


def seconds_in(text: str) -> float:
    """The inverse of `duration`."""
    number, unit = text.split()
    return float(number) * _UNITS[unit]


def draw(rows: list[Row]) -> Table:
    table = Table("Job", "Core", "Fallback", "Peer", "Result", "Target", box=box.MARKDOWN)
    for row in rows:
        target = f"{row.target} (missed)" if row.met is False else row.target
        table.add_row(row.job, row.core, row.fallback, row.peer, row.result, target)
    return table


def markdown(rows: list[Row], heads: Sequence[str] = ()) -> str:
    """For the manual: no targets, no empty columns, and a job's own figures only once."""
    lines, last = [], None
    for row in rows:
        own = ["", "", ""] if row.job == last else [row.job, row.core, row.fallback]
        if any(line := [*own, row.peer, row.result]):
            lines.append(line)
        last = row.job
    kept = [column for column in range(len(_HEADS)) if any(line[column] for line in lines)]
    heads = heads or [_HEADS[column] for column in kept]
    if len(heads) != len(kept):
        raise ValueError(f"the table {rows[0].topic!r} needs {len(kept)} heads, not {len(heads)}")
    body = [[line[column].replace("|", r"\|") for column in kept] for line in lines]
    return "".join(f"| {' | '.join(line)} |\n" for line in (heads, ["---"] * len(kept), *body))
