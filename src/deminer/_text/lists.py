"""Grids written as lists of lists.

They are not handed to a JSON parser: they come in any quotes or none, and a parser would not say
where a wrong cell stands.
"""

import re
from collections.abc import Iterator
from typing import Final

from deminer._text.lines import Excerpt, Text

OPENING: Final = r"\[(?=\s*+\[)"


def grids(text: Text) -> Iterator[list[Excerpt]]:
    """The rows of each list of lists in a text."""
    row_pattern = re.compile(r"""[\s,]*+\[[\s"']*+([^\[\]]*+)\]""")
    end = 0
    while opening := re.compile(OPENING).search(text.whole, end):
        rows, end = [], opening.end()
        while row := row_pattern.match(text.whole, end):
            rows.append(Excerpt(row.start(1), row[1].rstrip(" \t\n,\"'")))
            end = row.end()
            if not rows[-1].text:
                raise text.error(row.start(1), "the row has no cells")
        if re.compile(r"[\s,]*+\[\s*+\[").match(text.whole, end):
            raise text.error(end, "the lists are nested too deeply: a grid is a list of rows")
        closing = re.compile(r"[\s,]*+\]").match(text.whole, end)
        if closing is None:
            raise text.error(end, "expected a whole row or a closing ]")
        end = closing.end()
        yield rows
