"""Text as people type and save it, and the place of a fault in it."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from deminer._kernel.checks import check_size, show
from deminer.errors import InvalidInput

SEPARATORS: Final = " \t\n,;|\"'"  # between the cells of a row
_NO_SEPARATORS: Final = str.maketrans("", "", SEPARATORS)
# What spreadsheets, Markdown and programming languages put round a row.
_MARGIN: Final = " \t,;|\"'`>[]"
_CONTENT: Final = re.compile(f"[^\n{re.escape(_MARGIN)}][^\n]*")
# A date is skipped as a comment is, because its digits could pass for a mistyped row.
_COMMENT: Final = re.compile(r"(?:#++ |//)\s*+[^\W\d]{2}|(?:19|20)\d\d-\d\d-\d\d(?:[ T][:.\d]++)?$")
# A whole number as NumPy and pandas write floats: 1.0 or 1.000e+00.
_FRACTION: Final = r"(?<![^\s,;\[])([0-9]++)\.0*+(?<=0)(?:[eE]\+?0++)?(?![^\s,;\]])"
_FENCE: Final = r"(?mi)^[ \t>]*+(?:`{3,}+|~{3,}+)(?:[a-z]++)?[ \t]*+$"
_TABLE_RULE: Final = r"(?m)^(?=[^\n|]*+\|)(?:[ \t|:]*+-{2,}+)++[ \t|:]*+$"

# What is drawn as one with the character before it: an accent, a skin tone, a joined emoji.
_ATTACHED: Final = (
    r"[\u0300-\u036f\U0001f3fb-\U0001f3ff]|\u200d[\u2600-\u27bf\U0001f300-\U0001faff]"
)
# For each byte that the "surrogateescape" error handler leaves in a text, its character.
_WINDOWS_1252: Final = dict(enumerate(bytes(range(128, 256)).decode("cp1252", "replace"), 0xDC80))
_END_MARKS: Final = "\x1a\0"  # of a file, in DOS and C
_LINE_ENDS: Final = ("\r\n", "\r", "\v", "\f")
# What word processors, web pages and East Asian keyboards give in place of ASCII.
_PLAIN: Final = str.maketrans(
    {
        **dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad\ufe0e\ufe0f", ""),
        **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
        **dict.fromkeys("\u0085\u2028\u2029", "\n"),
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\u201c\u201d\u201e", '"'),
        **dict.fromkeys("\u2013\u2212", "-"),
        "\u2026": "...",
        **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},
    }
)


class Excerpt(NamedTuple):
    """A piece of a text, and the offset at which it starts."""

    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def cells(self) -> str:
        """The text less its separators."""
        return self.text.translate(_NO_SEPARATORS)


class Text:
    """A text with one kind of line end, plain punctuation, and no Markdown fences or rules."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InvalidInput(f"expected text, not {show(text)}")
        if not text.isascii():
            text = re.sub(_ATTACHED, "", text).translate(_PLAIN)
        for line_end in _LINE_ENDS:
            text = text.replace(line_end, "\n")
        self.as_typed = text.rstrip(_END_MARKS)  # with what only looks like Markdown or a fraction
        if "```" in text or "~~~" in text:
            text = re.sub(_FENCE, "", text)
        if "|" in text and "--" in text:
            text = re.sub(_TABLE_RULE, "", text)
        if ".0" in text:
            text = re.sub(_FRACTION, lambda number: number[1].ljust(len(number[0])), text)
        self.whole = text.rstrip(_END_MARKS)

    def lines(self, start: int = 0) -> Iterator[Excerpt]:
        """The lines from an offset on, less their margins. Blank lines and comments are skipped."""
        for match in _CONTENT.finditer(self.whole, start):
            if not _COMMENT.match(content := match[0].rstrip(_MARGIN)):
                yield Excerpt(match.start(), content)

    def next_line(self, start: int) -> Excerpt | None:
        return next(self.lines(start), None)

    def place(self, offset: int) -> str:
        line = self.whole.count("\n", 0, offset) + 1
        column = offset - self.whole.rfind("\n", 0, offset)
        return f"line {line}, column {column}"

    def error(self, offset: int, cause: str) -> InvalidInput:
        return InvalidInput(f"{self.place(offset)}: {cause}")

    def number(self, offset: int, digits: str) -> int:
        """The number that is written at an offset."""
        if len(digits) > 18:
            raise self.error(offset, f"{show(digits)} is too large a number")
        return int(digits)

    def check_size(self, offset: int, height: int, width: int) -> None:
        """Check the size that is written at an offset."""
        try:
            check_size(height, width)
        except InvalidInput as error:
            raise self.error(offset, str(error)) from None


def decode(data: bytes) -> str:
    """The text in UTF-8, UTF-16 or UTF-32. A byte that is not UTF-8 is taken as Windows-1252."""
    import json  # Only files need it, and `Position.parse` does not.

    try:
        text = data.decode(json.detect_encoding(data), "surrogateescape")
    except UnicodeDecodeError as error:
        raise InvalidInput(
            f"this is not text in UTF-8, UTF-16 or UTF-32, or it is damaged at byte {error.start}"
        ) from None
    return text if text.isascii() else text.translate(_WINDOWS_1252)
