"""The board as a widget. It draws only the cells in sight, so any size is as quick."""

import sys
from functools import cache
from typing import Final, TypeAlias

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size, Spacing
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from deminer._io.render import palette
from deminer._io.replays import Action
from deminer._kernel.types import EXPLODED, FLAG, Cell
from deminer._services.coach import Chances
from deminer.game import Game, State

Look: TypeAlias = tuple[str, palette.Colour, palette.Colour]  # symbol, ink, fill

_BUTTONS: Final[dict[int, Action]] = {1: "reveal", 2: "chord", 3: "flag"}
_TILE_INK: Final = (140, 150, 164)
_CLUE_FILL: Final = (190, 225, 250)
_CURSOR_FILL: Final = (170, 30, 160)
_LABEL: Final = Style(dim=True)
_CURSOR_LABEL: Final = Style(bold=True)
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_SMALL_DIGITS: Final = [str.maketrans("0123456789", digits) for digits in (_RAISED, _LOWERED)]


class BoardView(ScrollView, can_focus=False):
    """Row and column numbers stay in place while the cells scroll."""

    class Clicked(Message):
        def __init__(self, move: Action, cell: Cell) -> None:
            super().__init__()
            self.move, self.cell = move, cell

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.cell_width = 2
        self.game = game
        self.cursor: Cell = (0, 0)
        self.chances: Chances | None = None
        self.clues: frozenset[Cell] = frozenset()
        self.marks: dict[Cell, str] = {}
        encoding = getattr(sys.__stderr__, "encoding", None) or "utf-8"  # Textual draws there.
        self._has_small_digits = len(_LOWERED.encode(encoding, "ignore")) > 0

    @property
    def margin(self) -> int:
        """The width of the row numbers."""
        return max(len(str(self.game.level.height - 1)), 2) + 1

    def show(self, game: Game) -> None:
        self.game, self.chances = game, None
        self.cursor = (game.level.height // 2, game.level.width // 2)
        if game.board is not None and game.board.first_click is not None:
            self.cursor = game.board.first_click
        self._fit()

    def digits(self, chance: str, col: int = 0) -> str:
        """Chances that would touch are raised and lowered in turn: no clue looks like either."""
        is_small = self.cell_width == 2 and self._has_small_digits
        return chance.translate(_SMALL_DIGITS[col % 2]) if is_small else chance

    def move_cursor(self, row: int, col: int) -> None:
        """Go to a cell, or as near as the board allows, and bring it into sight."""
        height, width = self.game.level.shape
        self.cursor = row, col = min(max(row, 0), height - 1), min(max(col, 0), width - 1)
        self.scroll_to_region(
            Region(self.margin + col * self.cell_width, row + 1, self.cell_width, 1),
            spacing=Spacing(top=1, left=self.margin),
            animate=False,
            immediate=True,
        )
        self.refresh()

    def on_resize(self) -> None:
        self._fit()

    def on_click(self, event: events.Click) -> None:
        sight = self.scrollable_content_region
        if not (self.margin <= event.x < sight.width and 1 <= event.y < sight.height):
            return
        row = event.y - 1 + self.scroll_offset.y
        col = (event.x - self.margin + self.scroll_offset.x) // self.cell_width
        move = "flag" if event.ctrl else _BUTTONS.get(event.button)
        if move and row < self.game.level.height and col < self.game.level.width:
            self.post_message(self.Clicked(move, (row, col)))

    def render_line(self, y: int) -> Strip:
        level, base = self.game.level, self.rich_style
        first, cut = divmod(self.scroll_offset.x, self.cell_width)
        cols = range(first, min(first + self.size.width // self.cell_width + 1, level.width))
        row = y - 1 + self.scroll_offset.y
        label = Segment(" " * self.margin)
        if y == 0:
            cells = self._column_numbers(cols, cut)
        elif row < level.height:
            style = _CURSOR_LABEL if row == self.cursor[0] else _LABEL
            label = Segment(f"{row:{self.margin - 1}} ", style)
            values = self.game.cells[row, cols.start : cols.stop].tolist()
            cells = [self._draw((row, col), value) for col, value in zip(cols, values, strict=True)]
        else:
            cells = []
        strip = Strip([label, *Strip(Segment.simplify(cells)).crop(cut)]).apply_style(base)
        return strip.crop_extend(0, self.size.width, base)

    def _fit(self) -> None:
        level = self.game.level
        # Two columns are kept for a scroll bar, whose coming and going must not change the fit.
        self.cell_width = 3 if self.margin + 3 * level.width + 2 <= self.outer_size.width else 2
        self.virtual_size = Size(self.margin + self.cell_width * level.width, level.height + 1)
        self.call_after_refresh(lambda: self.move_cursor(*self.cursor))
        self.refresh()

    def _column_numbers(self, cols: range, cut: int) -> list[Segment]:
        """As many as fit whole, with a space between them, each ending over its column."""
        digits = len(str(self.game.level.width - 1))
        step = next(step for step in (1, 2, 5, 10) if step * self.cell_width > digits)
        line, room = " " * cut, cut + self.scrollable_content_region.width - self.margin
        for col in cols:
            end = (col - cols.start) * self.cell_width + 2
            if col % step == 0 and len(line) + len(str(col)) <= end <= room:
                line += str(col).rjust(end - len(line))
        return [Segment(line, _LABEL)]

    def _draw(self, cell: Cell, value: int) -> Segment:
        symbol, ink, fill = self._look(cell, value)
        ruled = cell in self.clues or cell in self.marks
        if len(symbol) == 2:
            symbol = self.digits(symbol, cell[1])
            ruled = symbol.isascii() and self.cell_width == 2 and sum(cell) % 2 == 1
        style = _style(ink, fill, ruled, cell == self.cursor)
        return Segment(symbol.rjust(2).ljust(self.cell_width), style)

    def _look(self, cell: Cell, value: int) -> Look:
        if value >= 0:
            fill = _CLUE_FILL if cell in self.clues else palette.OPEN
            return str(value or " "), palette.NUMBERS[value] if value else palette.CAPTION, fill
        if value == EXPLODED:
            return _mark_look("X", False)
        board, state = self.game.board, self.game.state
        if board is not None and self.game.over:
            if board.mask[cell] and value != FLAG and state is State.LOST:
                return "*", palette.PAPER, palette.MINE
            if board.mask[cell]:
                return "F", palette.FLAG, palette.COVERED
            if value == FLAG:
                return _mark_look("!", True)
        if mark := self.marks.get(cell):
            return _mark_look(mark, value == FLAG)
        if self.chances is not None:
            return _chance_look(self.chances, cell, value == FLAG)
        if value == FLAG:
            return "F", palette.FLAG, palette.COVERED
        return "■", _TILE_INK, palette.COVERED


def _mark_look(mark: str, flagged: bool) -> Look:
    if mark == "X":
        return "X", palette.PAPER, palette.BLAST
    if mark in ("S", "!"):
        return "!" if flagged else "S", palette.PAPER, palette.SAFE
    if mark == "*":
        return "F" if flagged else "*", palette.PAPER, palette.MINE
    return mark, palette.INK, _CLUE_FILL


def _chance_look(chances: Chances, cell: Cell, flagged: bool) -> Look:
    chance = chances.of_a_mine[cell]
    if chance in (0, 1):
        return _mark_look("*" if chance else "S", flagged)
    percent = min(max(round(100 * chance), 1), 99)
    ink, fill = _heat(percent)
    if flagged:
        return "F", ink, fill
    if chances.unclued[cell]:  # The panel gives their chance once: here it would bury the rest.
        return "■", fill, palette.COVERED
    return f"{percent:02}", ink, fill


@cache
def _heat(percent: int) -> tuple[palette.Colour, palette.Colour]:
    fill = palette.heat(percent)
    return palette.ink_on(fill), fill


@cache
def _style(ink: palette.Colour, fill: palette.Colour, underline: bool, cursor: bool) -> Style:
    if cursor:  # Reversed, so that it shows without colour too.
        ink, fill = _CURSOR_FILL, palette.PAPER
    return Style(
        color=Color.from_rgb(*ink),
        bgcolor=Color.from_rgb(*fill),
        bold=True,
        underline=underline,
        reverse=cursor,
    )
