"""The parameters of links. Nothing here touches the network."""

import re
from collections.abc import Iterator
from typing import Final

from deminer._text.lines import Excerpt, Text

_PARAMETER: Final = re.compile(r"(?:^|[?&#]|&amp;)(\w++)=([^&#\s\"'`<>)\]|,;]*+)")


def links(text: Text, *names: str) -> Iterator[dict[str, Excerpt]]:
    """The parameters, by lower-case name, of each link that has one of the named ones."""
    for word in re.finditer(r"[^\s\"'`<(\[]++", text.whole):
        if "=" not in word[0]:
            continue
        parameters = {
            match[1].lower(): Excerpt(word.start() + match.start(2), match[2].rstrip("."))
            for match in _PARAMETER.finditer(word[0])
        }
        if any(name in parameters for name in names):
            yield parameters
