"""An attempt as JSON. docs/playing.md describes the format."""

import json
from datetime import date
from typing import Final, get_args

from deminer._boards.saved_game import field_of, read_versioned
from deminer._kernel.checks import as_choice, as_int, show
from deminer._kernel.difficulty import Difficulty
from deminer._kernel.types import Start
from deminer._services.playing.attempt import Attempt, Rules, shown
from deminer._services.records import History
from deminer.errors import GameOver, InvalidInput
from deminer.game import Game

FORMAT: Final = "deminer-play"
VERSION: Final = 2

_LARGEST_COUNT: Final = 2**53


def write(attempt: Attempt) -> str:
    history = attempt.history
    # A save that came with no moves and has gained none stays one that older releases can read.
    is_bare = history.aids == {"unrecorded start"} and not history.events
    saved = {
        "format": FORMAT,
        "version": 1 if is_bare else VERSION,
        "milliseconds": round(attempt.seconds * 1000),
        "clicks": attempt.clicks,
        "given_bbbv": attempt.given_bbbv,
        "start": attempt.rules.start,
        "no_guess": attempt.rules.no_guess,
        "day": None if attempt.day is None else attempt.day.isoformat(),
        "game": json.loads(attempt.game.to_json()),
    }
    if not is_bare:
        saved |= {"seed": attempt.seed, "difficulty": attempt.rules.difficulty, **history.to_dict()}
    return json.dumps(saved, indent=2 if is_bare else None) + "\n"


def read(data: bytes) -> Attempt:
    """With its clock stopped."""
    saved = read_versioned(data, FORMAT, VERSION)
    milliseconds, clicks, given_bbbv = (
        as_int(field_of(saved, name), name, 0, _LARGEST_COUNT)
        for name in ("milliseconds", "clicks", "given_bbbv")
    )
    start, no_guess, day = (field_of(saved, name) for name in ("start", "no_guess", "day"))
    if not isinstance(no_guess, bool):
        raise InvalidInput(f"no_guess must be true or false, not {show(no_guess)}")
    start = None if start is None else as_choice(start, "start", get_args(Start))
    try:
        day = None if day is None else date.fromisoformat(day)
    except (TypeError, ValueError):
        raise InvalidInput(f"day must be a date, not {show(day)}") from None
    game = Game.from_json(json.dumps(field_of(saved, "game")))
    seed, difficulty, history = game.seed, None, History(shown(game), aids={"unrecorded start"})
    if saved["version"] > 1:
        seed, difficulty = field_of(saved, "seed"), field_of(saved, "difficulty")
        seed = None if seed is None else as_int(seed, "seed", 0)
        if difficulty is not None:
            difficulty = as_choice(difficulty, "difficulty", get_args(Difficulty))
        if _leads_to(stored := History.from_dict(saved, game.level), game, milliseconds):
            history = stored
    rules, score = Rules(start, no_guess, difficulty), (given_bbbv, clicks, milliseconds / 1000)
    return Attempt(game, rules, day, *score, saved_as=data, history=history, seed=seed)


def _leads_to(history: History, game: Game, milliseconds: int) -> bool:
    """A signal in the middle of a move can leave it out, and the game must open all the same."""
    if any(event.milliseconds > milliseconds for event in history.events):
        return False
    if game.board is None:
        return history.moves == history.events
    try:
        return history.played(game.board).position == game.position
    except GameOver:
        return False
