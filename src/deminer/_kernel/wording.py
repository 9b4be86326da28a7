"""How names, chances, counts and lists are put to a player."""

from collections.abc import Sequence
from typing import Final

from deminer._kernel.types import Action

VERBS: Final[dict[Action, str]] = {"reveal": "open", "flag": "flag", "chord": "chord"}

# In a PNG of ours, for the screenshot reader, which would take all that it shows for fact.
DRAWN_WITH_DOUBTS: Final = "deminer drew this picture, with doubts or cut sides"


def printable(text: str) -> str:
    """The text on one line, with control characters spelled out so a terminal cannot obey them."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def spreadsheet_text(name: str) -> str:
    """A name for a CSV file, with a quote before one that would be taken for a formula."""
    text = printable(name)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def percent(chance: float) -> str:
    """To one decimal. Only certainty reads as 0% or 100%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    if chance < 0.001:
        return "under 0.1%"
    return "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[object], most: int = 8) -> str:
    """As "a, b and c", or "a, b and 5 more" past `most` items."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words[-1] = f"{len(items) - most + 1:,} more"
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(error: object) -> str:
    text = str(error)
    return text[:1].upper() + text[1:].removesuffix(".") + "."


def layouts_that_fit(log10: float) -> str:
    if log10 >= 9:
        return f"about 10^{log10:.0f} layouts fit"
    layouts = round(10**log10)
    return "1 layout fits" if layouts == 1 else f"{layouts:,} layouts fit"
