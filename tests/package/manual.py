"""The manual, taken apart for the tests that hold the product to it."""

import re
from typing import NamedTuple

from tests import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Example(NamedTuple):
    line: str
    typed: str = ""  # its standard input
    shown: str = ""  # its output, if the manual gives it


def blocks(page, *languages):
    """The text of each fenced block: in one of those languages, or in any."""
    found = _FENCE.findall(PAGES[page])
    return [text for language, text in found if not languages or language in languages]


def spans(text):
    """What stands in backticks, outside the fenced blocks."""
    return [" ".join(span.split()) for span in re.findall("`([^`]+)`", _FENCE.sub("", text))]


def shell_examples(page):
    """Each line of an `sh` block, and each `$ ` line of a `console` block with what follows it.

    There, `> ` starts a line of input, and `< ` may start a line of output.
    """
    for language, text in _FENCE.findall(PAGES[page]):
        if language == "sh":
            yield from map(Example, text.splitlines())
        elif language == "console":
            for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                line, _, rest = example.partition("\n")
                yield Example(line, *dialogue(rest))


def dialogue(text):
    lines = text.splitlines(keepends=True)
    typed = "".join(line[2:] for line in lines if line.startswith("> "))
    return typed, "".join(line.removeprefix("< ") for line in lines if not line.startswith("> "))
