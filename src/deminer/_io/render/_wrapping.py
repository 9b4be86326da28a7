"""Breaks words into lines."""

import re
import textwrap


def wrapped(text: str, columns: int) -> list[str]:
    """Lines break between words, and never inside the name of a cell or of a pattern."""
    glued = re.sub(r", (?=\d+\))", ",_", text)
    lines = textwrap.wrap(glued, max(columns, 1), break_on_hyphens=False)
    return [line.replace(",_", ", ") for line in lines]
