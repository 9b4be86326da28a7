"""The README's figures, which are rounded from the tables of docs/benchmarks.md."""

import re
from decimal import Decimal
from itertools import takewhile

from bench.table import seconds_in

FIGURES = re.compile(r"^(<!-- figures\b[^\n]*\n).*?(?=^<!-- end -->)", re.MULTILINE | re.DOTALL)
STRATEGIES = {"`fast`": "`fast`", "`strong`": "`strong`, the default", "`best`": "`best`"}
STARTS = "safe", "opening"


def with_figures(readme: str, page: str) -> str:
    written, count = FIGURES.subn(lambda match: match[1] + figures(page), readme)
    if count != 1:
        raise ValueError("the README needs one <!-- figures --> and its <!-- end -->")
    return written


def figures(page: str) -> str:
    wins, published = expert_win_rates(page)
    table = [
        [
            name,
            *(percent(wins[strategy, start]) for start in STARTS),
            a_second(core_time(page, f"A {strategy} game")),
        ]
        for strategy, name in STRATEGIES.items()
    ]
    table.append(
        ["The best published program, David Hill's", *(percent(published[s]) for s in STARTS), ""]
    )
    analysis = core_time(page, "`analyse` where logic ends, mean")
    board = core_time(page, "A uniform no-guess board, in a batch")
    return (
        "| [Expert games](docs/benchmarks.md) | Won, safe start | Won, opening start "
        "| Games a second, one core |\n|---|---|---|---|\n"
        + "".join(f"| {' | '.join(row)}".rstrip() + " |\n" for row in table)
        + f"\nAn exact analysis of an expert position takes {analysis}, "
        f"and a no-guess expert board {board}.\n"
    )


def rows_from(page: str, opening: str) -> list[list[str]]:
    """The cells of the row whose first cell starts so, and of the rest of its table."""
    if (start := page.find(f"\n| {opening}")) < 0:
        raise ValueError(f"the benchmarks have no row {opening!r}, which the README shows")
    lines = takewhile(lambda line: line.startswith("|"), page[start + 1 :].splitlines())
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def core_time(page: str, job: str) -> str:
    return rows_from(page, f"{job} |")[0][1]


def expert_win_rates(page: str) -> tuple[dict[tuple[str, str], str], dict[str, str]]:
    """Ours by strategy and start, and the best published by start."""
    first, *others = rows_from(page, "Expert, 30x16/99 |")
    wins, published, start = {}, {}, ""
    for row in [first, *takewhile(lambda row: not row[0], others)]:
        _level, new_start, strategy, _games, won, _interval, best_published = row
        start = new_start or start  # An empty cell repeats the one above it.
        wins[strategy, start] = won
        if best_published:
            published[start] = best_published
    return wins, published


def percent(cell: str) -> str:
    return f"{Decimal(re.split('[%, ]', cell)[0]):.1f}%"


def a_second(time: str) -> str:
    """To two significant digits, as the speeds repeat no better."""
    return f"{float(f'{1 / seconds_in(time):.2g}'):,.0f}"
