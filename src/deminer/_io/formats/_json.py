"""JSON as it is pasted: under a title, in single quotes, or with a comma too many."""

import json
import re
from typing import Final

from deminer._io.formats.source import TooDeep
from deminer._text.lines import Text
from deminer.errors import InvalidInput

MAX_DEPTH: Final = 32

_START: Final = r"""\{\s*+["']|\[\s*+["'\]{\[]"""
_STRING: Final = r'"(?:[^"\\]++|\\.)*+"?'


def parse(text: Text) -> object:
    """The one list or object in the text."""
    opening = re.search(_START, text.whole)
    if opening is None:
        raise InvalidInput("the text holds no JSON list or object")
    # Each mend keeps the text's length, so that errors keep their places.
    mended = text.whole if '"' in text.whole[opening.start() :] else text.whole.replace("'", '"')
    mended = re.sub(r",(?=\s*+[\]}])", " ", mended)
    _check_depth(text, mended, opening.start())
    decoder = json.JSONDecoder(parse_int=lambda digits: int(digits[:20]), strict=False)
    try:
        value, end = decoder.raw_decode(mended, opening.start())
    except json.JSONDecodeError as error:
        raise text.error(error.pos, f"bad JSON: {error.msg.removesuffix(' at')}") from None
    if second := re.compile(_START).search(mended, end):
        raise text.error(second.start(), "a second JSON value begins here, but one was expected")
    return value


def _check_depth(text: Text, mended: str, start: int) -> None:
    depth = 0
    for token in re.compile(rf"{_STRING}|([\[{{])|([\]}}])", re.DOTALL).finditer(mended, start):
        depth += bool(token[1]) - bool(token[2])
        if depth > MAX_DEPTH:
            cause = f"lists are nested past the limit of {MAX_DEPTH} deep"
            raise TooDeep(*text.error(token.start(), cause).args)
        if depth == 0:
            return
