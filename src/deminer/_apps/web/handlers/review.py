"""The Review page: a replay or a record as frames to play back, with its verdicts and graph.

A request is a line of JSON and then the file. Its `pick` counts the file's games from 1, and
`no_guess` is the user's word that the board needs none.
"""

import math
from collections.abc import Iterable
from typing import Any, Final, NamedTuple

import numpy as np

from deminer._apps.web import _limits
from deminer._apps.web.handlers import shapes
from deminer._io.replays import Replay, TimedMove, Track, dumps_replay
from deminer._kernel.checks import as_int
from deminer._kernel.types import EXPLODED
from deminer._kernel.wording import counted, printable, sentence
from deminer._services import engine
from deminer._services.coach import (
    Advice,
    ClickJudge,
    ClickReview,
    Loss,
    ReviewedMove,
    click_report,
    report,
    review,
)
from deminer._services.coach.played import Played, figures_of, games_in, moves_of, player_of
from deminer._services.engine.keys import Keys
from deminer._text.alphabets import POSITION
from deminer.errors import BudgetExceeded, InvalidInput
from deminer.game import Game, State

_MOST_POINTS: Final = 100_000  # of the pointer's track
_PACE: Final = 500  # milliseconds between the clicks of the shortest game


class _Choice(NamedTuple):
    games: list[Played]
    played: Played
    no_guess: bool | None


def game(body: bytes) -> dict[str, Any]:
    games, played, no_guess = _load(body)
    found = review(played, no_guess=no_guess)
    moves = _frames(Game.from_position(found.start, found.board), found.played)
    for move in found.moves:
        moves[move.index]["judged"] = _judged(move)
    return {
        "start": shapes.of_position(found.start),
        "mines": np.flatnonzero(found.board.mask),
        "state": found.state,
        "player": printable(player_of(played)),
        "milliseconds": played.milliseconds,
        "figures": figures_of(played).words(),
        "overview": [*report.overview(found), *report.timing(found)],
        "no_guess": found.no_guess,
        "games": [_title(each) for each in games if isinstance(each, Replay)],
        "moves": moves,
        "track": _points(played.track) if isinstance(played, Replay) and played.track else None,
    }


def graph(body: bytes) -> dict[str, Any]:
    """`[index, chance]`: the chance to win before that move."""
    _, played, no_guess = _load(body)
    found = review(played, no_guess=no_guess)
    valued = zip(found.moves, found.win_chances(), strict=True)
    return {"points": [[move.index, chance] for move, chance in valued if chance is not None]}


def clicks(body: bytes) -> dict[str, Any]:
    """What each move wasted, and every loss. A board past an exact count has only its bounds."""
    played = _load(body).played
    judge = ClickJudge(played)
    try:
        found = judge.review(most_losses=None)
    except BudgetExceeded as error:
        bounds = click_report.beside_fewest(figures_of(played), judge.plan())
        return {"overview": f"{bounds} {sentence(error)}", "wasted": [], "losses": []}
    return {
        "overview": click_report.overview(found),
        "wasted": found.wasted,
        "losses": [_loss(found, loss) for loss in found.losses],
    }


def shortest(body: bytes) -> dict[str, Any]:
    """The plan from the player's first click, as those keys of a `game` that it changes."""
    played = _load(body).played
    plan = ClickJudge(played).plan()
    moves = [TimedMove(_PACE * index, *move) for index, move in enumerate(plan.moves)]
    frames = _frames(Game.from_position(plan.start, plan.board), moves)
    planned = {
        "name": "the shortest game" if plan.exact else "the shortest game found",
        "state": State.WON,
        "moves": [frame | {"text": click_report.step(plan, k)} for k, frame in enumerate(frames)],
        "track": None,
    }
    return {"overview": click_report.beside_fewest(figures_of(played), plan), "game": planned}


def evf(body: bytes) -> bytes:
    played = _load(body).played
    return dumps_replay(played if isinstance(played, Replay) else played.to_replay(), "evf")


def _load(body: bytes) -> _Choice:
    line, _, data = body.partition(b"\n")
    request, games = Keys(engine.decode(line), _limits.PAGES), games_in(data)
    played = games[as_int(request.get("pick", 1), "the number of the game", 1, len(games)) - 1]
    shapes.check_size(*played.board.level.shape)
    moves = moves_of(played)
    if len(moves) > _limits.REVIEWED_MOVES:
        raise InvalidInput(
            f"its {len(moves):,} moves are past the pages' limit of {_limits.REVIEWED_MOVES:,}"
        )
    return _Choice(games, played, request.flag("no_guess") or None)


def _title(replay: Replay) -> str:
    result = replay.state if replay.state in (State.WON, State.LOST) else "unfinished"
    return f"{replay.board.level}, {result}, {replay.milliseconds / 1000:,.2f} s"


def _frames(game: Game, moves: Iterable[TimedMove]) -> list[dict[str, Any]]:
    """Plays the game through. A move's `changed` cells, by flat index, come to show its `faces`."""
    frames, cells = [], game.cells.reshape(-1)
    for move in moves:
        before = cells.copy()
        getattr(game, move.action)(*move.cell)
        changed = np.flatnonzero(cells != before)
        faces = "".join(POSITION.symbols[value - EXPLODED] for value in cells[changed].tolist())
        frames.append(move._asdict() | {"changed": changed, "faces": faces})
    return frames


def _judged(move: ReviewedMove) -> dict[str, Any]:
    is_plain = move.position is None and not move.fatal
    advice = Advice(move.text) if is_plain else report.moment(move)
    names = "verdict", "cell", "better", "risk", "win_chance", "best_win_chance"
    found = {name: getattr(move, name) for name in (*names, "exploded", "wrong_flags")}
    return found | {"advice": shapes.of_advice(advice)}


def _loss(found: ClickReview, loss: Loss) -> dict[str, Any]:
    return {
        "moves": loss.moves,
        "at": loss.at,
        "clicks": loss.clicks,
        "title": "A missed chord" if loss.was_in_sight else "A longer way",
        "cost": f"{counted(loss.clicks, 'click')} lost",
        "text": click_report.moment(found, loss).text,
        "better": [click_report.as_planned(found.plan, *move) for move in loss.better],
    }


def _points(track: Track) -> dict[str, Any]:
    kept = slice(None, None, max(math.ceil(len(track.x) / _MOST_POINTS), 1))
    return {
        "milliseconds": track.milliseconds[kept],
        "x": track.x[kept].round(2),
        "y": track.y[kept].round(2),
        "held": (track.left | track.right | track.middle)[kept].view(np.uint8),
    }
