"""The full-screen game."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar, Final, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.events import Resize
from textual.widgets import Static

from deminer._apps.terminal import pages
from deminer._apps.terminal.board_view import BoardView
from deminer._apps.terminal.level_menu import LevelMenu
from deminer._apps.terminal.pages import Page
from deminer._apps.terminal.panel import panel
from deminer._io import render
from deminer._io.replays import Action
from deminer._kernel import interrupt
from deminer._kernel.types import Cell
from deminer._kernel.wording import sentence
from deminer._services import coach
from deminer._services.playing import ending, saving
from deminer._services.playing.attempt import Attempt
from deminer._services.records import Aid
from deminer.errors import DeminerError
from deminer.game import State

Result = TypeVar("Result")

_KEYS_IN_PLAY: Final = (
    "[b]arrows[/] or [b]hjkl[/] move   [b]space[/] reveal   [b]f[/] flag   [b]c[/] chord"
)
_KEYS_AFTER: Final = "[b]r[/] review, a page at a time   [b]a[/] the same board again"
_KEYS_ALWAYS: Final = (
    "[b]?[/] hint   [b]p[/] probabilities   [b]n[/] new game   [b]v[/] level   "
    "[b]q[/] save and quit"
)
_LEAP: Final = 8
_NOTE_LINES, _NOTE_FRAME = 4, 3  # as in screen.tcss; the frame is the padding and the scroll bar
# Most answers come within these seconds, and waiting for them saves drawing a second frame.
_MOMENT: Final = 0.015


class Minesweeper(App[None]):
    """Plays `attempt`, and offers `saved`. `played` gathers the games that were on show."""

    TITLE = "deminer"
    CSS_PATH = "screen.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        ("left,h", "step(0, -1)"),
        ("down,j", "step(1, 0)"),
        ("up,k", "step(-1, 0)"),
        ("right,l", "step(0, 1)"),
        ("shift+left,H", f"step(0, -{_LEAP})"),
        ("shift+down,J", f"step({_LEAP}, 0)"),
        ("shift+up,K", f"step(-{_LEAP}, 0)"),
        ("shift+right,L", f"step(0, {_LEAP})"),
        ("space,enter", "play('reveal')"),
        ("f", "play('flag')"),
        ("c", "play('chord')"),
        ("question_mark", "hint"),
        ("p", "toggle_chances"),
        ("pagedown", "scroll_notes(1)"),
        ("pageup", "scroll_notes(-1)"),
        ("r", "review"),
        ("a", "again"),
        ("u", "take_back"),
        ("n", "new_game"),
        ("v", "choose_level"),
        ("s", "resume"),
        ("q", "quit"),
        Binding("ctrl+c", "quit", priority=True),
    ]

    def __init__(self, attempt: Attempt, saved: Attempt | None = None) -> None:
        # Under NO_COLOR, Textual paints in greys unless it is using the terminal's own colours.
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self.attempt = attempt
        self.played = [attempt]
        self.has_failed = False
        self._saved = saved
        self.view = BoardView(attempt.game)
        self._texts = {
            name: Static(id=name, markup=False) for name in ("counters", "title", "panel", "note")
        }
        self._keys = Static(id="keys")
        self._pages: list[Page] = []  # The first is on show, and the key that made them turns them.
        self._pages_key = ""
        self._shown: dict[str, str] = {}
        self._note, self._note_is_long = "", False
        self._notes = VerticalScroll(self._texts["note"], id="notes", can_focus=False)
        self._wants_chances = False
        self._asked_to_abandon = False
        self._dealing = False
        self._thinkers = ThreadPoolExecutor()
        self._outdated = threading.Event()  # Set when the position under study is gone.

    def compose(self) -> ComposeResult:
        yield Horizontal(self._texts["counters"], self._texts["title"], id="status")
        yield Horizontal(self.view, self._texts["panel"], id="middle")
        yield self._notes
        yield self._keys

    def on_mount(self) -> None:
        self._begin(self.attempt)
        if self._saved is not None:
            self._say(f"Press s to go on with your saved game: {self._saved.title}.")
        self.set_interval(0.2, self._show_counters)
        self.set_interval(1, self._save_clock)

    def on_resize(self, event: Resize) -> None:
        self._show_note(event.size.width)

    def on_unmount(self) -> None:
        self._outdated.set()
        self._thinkers.shutdown()

    def panic(self, *renderables: RenderableType) -> None:
        self.has_failed = True  # Textual sets no status when it is the terminal that fails.
        super().panic(*renderables)

    def on_board_view_clicked(self, click: BoardView.Clicked) -> None:
        self._go_to(click.cell)
        self.action_play(click.move)

    def action_step(self, down: int, right: int) -> None:
        row, col = self.view.cursor
        self._go_to((row + down, col + right))

    def action_play(self, move: Action) -> None:
        attempt, cell = self.attempt, self.view.cursor
        if attempt.is_over or self._dealing:
            return
        if move == "reveal" and attempt.game.cells[cell] >= 0:
            move = "chord"
        if move == "reveal" and attempt.game.board is None and attempt.record.no_guess:
            self._dealing = True
            self._say("Looking for a board that needs no guess...")
            self._think(lambda: attempt.play(move, cell), lambda _: self._show_position())
            return
        try:
            attempt.play(move, cell)
        except DeminerError as error:
            self._say(sentence(error))
        else:
            self._show_position()

    def action_hint(self) -> None:
        if self._pages_key == "?":
            self._turn_page()
        elif not self.attempt.is_over and not self._dealing:
            position, safely = self.attempt.game.position, self.attempt.starts_safely
            self._say("Thinking...")
            self._open_pages("?", lambda: pages.of_advice(coach.advise(position, safely)))

    def action_review(self) -> None:
        attempt = self.attempt
        if self._pages_key == "r":
            self._turn_page()
        elif attempt.is_over:
            self._drop_thoughts()
            self._say("Thinking...")
            self._open_pages("r", lambda: pages.of_review(coach.review(attempt.record)))

    def action_again(self) -> None:
        if self.attempt.is_over:
            self._begin(self.attempt.again())

    def action_take_back(self) -> None:
        if self.attempt.can_take_back:
            moves = self.attempt.history.moves
            self.attempt.take_back()
            self._go_to(moves[len(self.attempt.history.moves)].cell)
            self._show_position()
            taken_back = "Taken back. This game is now for practice, and is not ranked."
            self._say(self._note or taken_back)

    def action_toggle_chances(self) -> None:
        self._wants_chances = not self._wants_chances
        self._study_chances()

    def action_scroll_notes(self, pages: int) -> None:
        self._notes.scroll_relative(y=pages * self._notes.size.height, animate=False)

    def action_new_game(self) -> None:
        if self.attempt.record.clicks and not self.attempt.is_over and not self._asked_to_abandon:
            self._say("Press n again to give this game up and start another.")
            self._asked_to_abandon = True
            return
        try:
            fresh = self.attempt.dealer.deal(self.attempt.game.level)
        except DeminerError as error:
            self._say(sentence(error))
        else:
            saving.give_up(self.attempt)
            if not self.attempt.trouble:  # Or else it is tried again.
                self.played.pop()
            self._begin(fresh)

    def action_resume(self) -> None:
        if self._saved is not None:
            saved, self._saved = self._saved, None
            self._begin(saved)

    def action_choose_level(self) -> None:
        def begin(attempt: Attempt | None) -> None:
            if attempt is not None:
                self._begin(attempt)

        self.push_screen(LevelMenu(self.attempt.dealer), begin)

    def _begin(self, attempt: Attempt) -> None:
        if attempt is not self.attempt:
            self.attempt.stop_clock()
            for left in self.played:
                saving.save(left)
            self.played.append(attempt)
        self.attempt = attempt
        attempt.start_clock()
        self.view.show(attempt.game)
        self._write("title", attempt.title)
        self._show_position()

    def _go_to(self, cell: Cell) -> None:
        if self._asked_to_abandon:
            self._say("")
        self.view.move_cursor(*cell)
        self._show_panel()

    def _show_position(self, is_in_step: bool = True) -> None:
        """A move is saved before it is shown."""
        attempt = self.attempt
        is_in_step &= saving.save(attempt)
        self._drop_thoughts()
        self._dealing, self._pages_key = False, ""
        self._show_page(Page(attempt.trouble if is_in_step else saving.ELSEWHERE))
        self._show_counters()
        self._study_chances()
        if not attempt.is_over:
            return
        record, standing = attempt.record, ending.standing(attempt)
        result = f"{ending.outcome(record)}. {ending.score(record)} {standing}".rstrip()
        self._say(result)
        if attempt.game.state is State.LOST:
            lost = record.copy()  # A take-back may follow.
            self._open_pages("?", lambda: pages.of_advice(ending.verdict(lost)), f"{result}\n")
        elif record.won:
            self._think(lambda: f"{result}\n{ending.fewest(record)}", self._say)

    def _save_clock(self) -> None:
        if self.attempt.is_under_way and not self._dealing and not saving.save_clock(self.attempt):
            self._show_position(is_in_step=False)

    def _use(self, aid: Aid) -> None:
        if not saving.use(self.attempt, aid):
            self.call_next(self._show_position, is_in_step=False)

    def _drop_thoughts(self) -> None:
        self._outdated.set()
        self._outdated = threading.Event()

    def _open_pages(self, key: str, make: Callable[[], list[Page]], heading: str = "") -> None:
        asked_at = self.view.cursor

        def show(made: list[Page]) -> None:
            self._use("hint")
            made[0] = replace(made[0], text=heading + made[0].text)
            self._pages, self._pages_key = made, key
            # A player who has moved on is about to act there, and must keep the cursor.
            has_moved = self.view.cursor != asked_at
            self._show_page(replace(made[0], cursor=None) if has_moved else made[0])

        self._think(make, show)

    def _turn_page(self) -> None:
        self._pages.append(self._pages.pop(0))
        self._show_page(self._pages[0])

    def _show_page(self, page: Page) -> None:
        view, game = self.view, page.game or self.attempt.game
        view.clues, view.marks = page.clues, page.marks
        if game is not view.game:
            view.game, view.chances = game, None
            self._drop_thoughts()
            self._study_chances()
        view.refresh()
        if page.cursor is not None:
            self._go_to(page.cursor)
        self._say(page.text)
        if self._notes.scroll_y:
            self._notes.scroll_home(animate=False)

    def _study_chances(self) -> None:
        game, safely = self.view.game, self.attempt.starts_safely
        wanted = self._wants_chances and not game.over and not self._dealing
        # The last chances stay up until the new ones come, or the board would flicker.
        self._show_chances(self.view.chances if wanted else None)
        if wanted:
            position = game.position
            self._use("probabilities")
            self._think(lambda: coach.chances(position, safely), self._show_chances)

    def _show_chances(self, chances: coach.Chances | None) -> None:
        self.view.chances = chances if self._wants_chances else None
        self.view.refresh()
        self._show_panel()

    def _show_counters(self) -> None:
        minutes, seconds = divmod(int(self.attempt.seconds), 60)
        mines = self.attempt.game.mines_left
        self._write("counters", f"Mines {mines:<3} Time {minutes}:{seconds:02}")

    def _show_panel(self) -> None:
        view = self.view
        self._write("panel", panel(view.game, view.cursor, view.chances, view.digits("25")))

    def _show_keys(self) -> None:
        attempt = self.attempt
        first = _KEYS_AFTER if attempt.is_over else _KEYS_IN_PLAY
        extra = "" if attempt.is_over else "[b]mouse[/] left, right"
        extra = "[b]u[/] take back" if attempt.can_take_back else extra
        keys = f"{first}   {extra}\n{_KEYS_ALWAYS}" + "   [b]pgdn[/] more" * self._note_is_long
        if self._shown.get("keys") != keys:
            self._shown["keys"] = keys
            self._keys.update(Text.from_markup(keys), layout=False)

    def _say(self, text: str) -> None:
        self._asked_to_abandon, self._note = False, text
        self._show_note(self.size.width)

    def _show_note(self, columns: int) -> None:
        """Textual would break a line inside the name of a cell."""
        room = columns - _NOTE_FRAME
        lines = [line for text in self._note.splitlines() for line in render.wrapped(text, room)]
        was_long, self._note_is_long = self._note_is_long, len(lines) > _NOTE_LINES
        # Laying the screen out takes longer than drawing it, and only a scroll bar needs that.
        self._write("note", "\n".join(lines), layout=was_long or self._note_is_long)
        self._show_keys()

    def _write(self, name: str, text: str, *, layout: bool = False) -> None:
        if self._shown.get(name) != text:
            self._shown[name] = text
            self._texts[name].update(text, layout=layout)

    def _think(self, work: Callable[[], Result], show: Callable[[Result], None]) -> None:
        """Work on a thread, so that keys still answer. A move or quitting stops it."""
        outdated = self._outdated

        def run() -> Result:
            interrupt.watch(outdated)
            return work()

        def finish() -> None:
            if outdated.is_set():
                return
            try:
                show(answer.result())
            except DeminerError as error:
                self._dealing = False
                self._say(sentence(error))

        async def finish_later() -> None:
            with suppress(DeminerError, interrupt.Stopped):
                await asyncio.wrap_future(answer)
            finish()

        answer = self._thinkers.submit(run)
        if wait([answer], _MOMENT).done:
            finish()
        else:
            self.run_worker(finish_later())
