"""The Review page: a replay or a record as frames to play back, with its verdicts and graph."""

import math
from typing import Any, Final

import numpy as np

from deminer._apps.web import _limits
from deminer._apps.web.handlers import shapes
from deminer._io.replays import Replay, Track, dumps_replay
from deminer._kernel.types import EXPLODED
from deminer._kernel.wording import printable
from deminer._services.coach import Advice, Review, ReviewedMove, report, review
from deminer._services.coach.played import Played, figures_of, games_in, player_of
from deminer._text.form import POSITION
from deminer.errors import InvalidInput
from deminer.game import Game

_MOST_POINTS: Final = 100_000  # of the pointer's track


def game(data: bytes) -> dict[str, Any]:
    played, notes = _load(data)
    found = review(played)
    moves = _frames(Game.from_position(found.start, found.board), found)
    for move in found.moves:
        moves[move.index]["judged"] = _judged(move)
    return {
        "start": shapes.of_position(found.start),
        "mines": np.flatnonzero(found.board.mask),
        "state": found.state,
        "player": printable(player_of(played)),
        "milliseconds": played.milliseconds,
        "figures": figures_of(played).words(),
        "overview": [*notes, *report.overview(found), *report.timing(found)],
        "moves": moves,
        "track": _points(played.track) if isinstance(played, Replay) and played.track else None,
    }


def graph(data: bytes) -> dict[str, Any]:
    """`[index, chance]`: the chance to win before that move."""
    found = review(_load(data)[0])
    valued = zip(found.moves, found.win_chances(), strict=True)
    return {"points": [[move.index, chance] for move, chance in valued if chance is not None]}


def evf(data: bytes) -> bytes:
    played, _ = _load(data)
    return dumps_replay(played if isinstance(played, Replay) else played.to_replay(), "evf")


def _load(data: bytes) -> tuple[Played, list[str]]:
    """The first game of a file, and a note if there are more."""
    played, *others = games_in(data)
    shapes.check_size(*played.board.level.shape)
    moves = played.moves if isinstance(played, Replay) else played.history.moves
    if len(moves) > _limits.REVIEWED_MOVES:
        raise InvalidInput(
            f"its {len(moves):,} moves are past the pages' limit of {_limits.REVIEWED_MOVES:,}"
        )
    more = f"This is the first of {len(others) + 1:,} games: deminer review shows them all."
    return played, [more] if others else []


def _frames(game: Game, found: Review) -> list[dict[str, Any]]:
    """Plays the game through. A move's `changed` cells, by flat index, come to show its `faces`."""
    frames, cells = [], game.cells.reshape(-1)
    for move in found.played:
        before = cells.copy()
        getattr(game, move.action)(*move.cell)
        changed = np.flatnonzero(cells != before)
        faces = "".join(POSITION.symbols[value - EXPLODED] for value in cells[changed].tolist())
        frames.append(move._asdict() | {"changed": changed, "faces": faces})
    return frames


def _judged(move: ReviewedMove) -> dict[str, Any]:
    is_plain = move.position is None and not move.fatal
    advice = Advice(move.text) if is_plain else report.moment(move)
    names = "verdict", "cell", "better", "risk", "win_chance", "best_win_chance", "fatal"
    found = {name: getattr(move, name) for name in names}
    return found | {"advice": shapes.of_advice(advice)}


def _points(track: Track) -> dict[str, Any]:
    kept = slice(None, None, max(math.ceil(len(track.x) / _MOST_POINTS), 1))
    return {
        "milliseconds": track.milliseconds[kept],
        "x": track.x[kept].round(2),
        "y": track.y[kept].round(2),
        "held": (track.left | track.right | track.middle)[kept].view(np.uint8),
    }
