"""What the stages of the reader hand to each other."""

from typing import NamedTuple

from deminer.errors import InvalidInput


class Doubt(InvalidInput):
    """There is a grid, but more than one way to read it, or a line that may belong to it."""


class NoGrid(InvalidInput):
    """No lines were found that can be cut into a grid."""


class TextLine(NamedTuple):
    """A piece of a line, with its place in the text, counted from 0."""

    line: int
    column: int
    text: str

    def part(self, start: int, end: int | None = None) -> "TextLine":
        return TextLine(self.line, self.column + start, self.text[start:end])

    def place(self, index: int | None = None) -> str:
        """Where a character is, for a message. By default it is the first that is no space."""
        if index is None:
            index = len(self.text) - len(self.text.lstrip())
        return f"line {self.line + 1}, column {self.column + index + 1}"


class MineCount(NamedTuple):
    """A count of mines that a text states. It may be the total, the game's counter, or either."""

    number: int
    may_be_total: bool = True
    may_be_left: bool = False
    shape: tuple[int, int] | None = None  # the only grid of which it speaks
