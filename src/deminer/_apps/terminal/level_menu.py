"""The dialogue that chooses a level."""

from typing import ClassVar, Final

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Select, Static
from textual.widgets.option_list import Option

from deminer._kernel.wording import sentence
from deminer._services.playing.attempt import Attempt, Dealer
from deminer._services.records import Kind
from deminer.errors import DeminerError
from deminer.level import LEVELS, Level

_KINDS: Final[dict[str, Kind]] = {
    "Random boards, which may need a guess": "standard",
    "No guess, of any difficulty": "no guess",
    "No guess, easy: one clue at a time": "easy",
    "No guess, medium: pairs of clues": "medium",
    "No guess, hard: a longer proof or two": "hard",
    "No guess, evil: three or more": "evil",
}


class LevelMenu(ModalScreen[Attempt]):
    """Gives a new attempt, or nothing if the player backs out."""

    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape", "dismiss"),
        ("j", "step(1)"),
        ("k", "step(-1)"),
    ]

    def __init__(self, dealer: Dealer) -> None:
        super().__init__()
        self._start, self._kind = dealer.start, dealer.kind

    def compose(self) -> ComposeResult:
        with VerticalScroll(can_focus=False) as box:
            box.border_title = "New game"
            box.border_subtitle = "enter starts, tab moves on, esc goes back"
            yield OptionList(
                *(Option(f"{name:<14}{level}", id=name) for name, level in LEVELS.items())
            )
            yield Input(placeholder="Or type WxH/M, such as 24x20/90")
            yield Select(_KINDS.items(), value=self._kind, allow_blank=False)
            yield Static(id="problem", markup=False)

    def action_step(self, step: int) -> None:
        options = self.query_one(OptionList)
        options.highlighted = ((options.highlighted or 0) + step) % options.option_count

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(str(event.option.id))

    def on_select_changed(self, event: Select.Changed) -> None:
        self._kind = next(kind for kind in _KINDS.values() if kind == event.value)
        # Enter should now start the game, and not open this list again.
        self.query_one(OptionList).focus()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._choose(event.value)

    def _choose(self, text: str) -> None:
        dealer = Dealer(self._kind, self._start if self._kind == "standard" else None)
        try:
            self.dismiss(dealer.deal(Level.parse(text)))
        except DeminerError as error:
            self.query_one("#problem", Static).update(sentence(error))
