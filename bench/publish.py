"""Rewrites the tables of docs/benchmarks.md from the last run, and the README's figures from those.

    python -m bench.publish [TOPIC ...]
    python -m bench.publish --readme       the README alone, as after a change to the win rates

A table holds the rows of one topic, and stands between `<!-- table: TOPIC -->` and `<!-- end -->`.
To add one, give some races or rows a new `topic`, and put those two lines in the page.
The first may name the columns: `<!-- table: TOPIC | Job | Time -->`.
"""

import argparse
import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from bench.readme import with_figures
from bench.table import Row, markdown
from deminer._io.atomic import write_whole

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "benchmarks.md"
README = ROOT / "README.md"
LAST_RUN = ROOT / "build" / "last-bench.json"
TABLE = re.compile(
    r"^(?P<marker><!-- table: (?P<topic>\S+)(?P<heads>[^\n]*) -->\n)"
    r"(?P<old>(?:\|[^\n]*\n)*)(?=<!-- end -->)",
    re.MULTILINE,
)


def save(rows: list[Row]) -> None:
    LAST_RUN.parent.mkdir(exist_ok=True)
    with write_whole(LAST_RUN) as file:
        file.write(json.dumps([asdict(row) for row in rows], indent=1, default=bool).encode())


def rewrite(page: str, rows: list[Row]) -> str:
    """Says what it does to each topic. A table whose topic has no rows stays as it is."""

    def table(match: re.Match[str]) -> str:
        topic, heads = match["topic"], [head.strip() for head in match["heads"].split("|")[1:]]
        chosen = [row for row in rows if row.topic == topic]
        if not chosen:
            return match[0]
        new = markdown(chosen, heads)
        lost = match["old"].count("\n") - new.count("\n")
        fewer = f"; it LOSES {lost} of its rows" if lost > 0 else ""
        print(f"{topic}: rewritten{fewer}{'; a peer is MISSING' if ': missing' in new else ''}")
        return match["marker"] + new

    for topic in sorted({row.topic for row in rows} - {m["topic"] for m in TABLE.finditer(page)}):
        print(f"{topic}: LEFT OUT, as the page has no <!-- table: {topic} --> and <!-- end -->")
    return TABLE.sub(table, page)


def publish_tables(topics: Sequence[str]) -> None:
    if not LAST_RUN.exists():
        raise SystemExit("There is no run to publish: run `make bench` first.")
    rows = [Row(**fields) for fields in json.loads(LAST_RUN.read_bytes())]
    found = {row.topic for row in rows} - {""}
    if absent := set(topics) - found:
        raise SystemExit(f"The last run has no rows of the topic {min(absent)!r}.")
    if not found:
        raise SystemExit("The last run has no rows with a topic, so none is for the manual.")
    chosen = set(topics) or found
    page = rewrite(PAGE.read_text("utf-8"), [row for row in rows if row.topic in chosen])
    with write_whole(PAGE) as file:
        file.write(page.encode())


def publish_readme() -> None:
    readme = with_figures(README.read_text("utf-8"), PAGE.read_text("utf-8"))
    with write_whole(README) as file:
        file.write(readme.encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help="by default, all that were run")
    parser.add_argument("--readme", action="store_true", help="leave the tables as they are")
    options = parser.parse_args()
    if not options.readme:
        publish_tables(options.topics)
    publish_readme()
