"""The Review page: a replay or a record as frames to play back, with its verdicts and graph."""

import math
from codecs import BOM_UTF8
from typing import Any, Final

import numpy as np

from deminer._apps.web import _limits
from deminer._apps.web._private import shapes
from deminer._io.replays import Replay, Track, dumps_replay, load_replay
from deminer._kernel.types import EXPLODED
from deminer._kernel.wording import printable
from deminer._services.coach import Advice, Review, ReviewedMove, report, review
from deminer._services.playing import ending
from deminer._services.records import Figures, Record
from deminer._text.form import POSITION
from deminer.errors import InvalidInput
from deminer.game import Game

_MOST_POINTS: Final = 100_000  # of the pointer's track


def is_record(data: bytes) -> bool:
    head = data[:200].removeprefix(BOM_UTF8).lstrip()
    return head.startswith(b"{") and b'"deminer-record"' in head


def game(data: bytes) -> dict[str, Any]:
    played = _load(data)
    found = _review(played)
    moves = _frames(Game.from_position(found.start, found.board), found)
    for move in found.moves:
        moves[move.index]["judged"] = _judged(move)
    if isinstance(played, Replay):
        made = played.statistics
        figures = Figures(made.milliseconds, made.clicks, made.bbbv, made.solved_bbbv)
    else:
        figures = played.figures()
    return {
        "start": shapes.of_position(found.start),
        "mines": np.flatnonzero(found.board.mask),
        "state": found.state,
        "player": printable(played.player) if isinstance(played, Replay) else "",
        "milliseconds": played.milliseconds,
        "figures": figures.words(),
        "overview": [*report.overview(found), *report.timing(found)],
        "moves": moves,
        "track": _points(played.track) if isinstance(played, Replay) and played.track else None,
    }


def graph(data: bytes) -> dict[str, Any]:
    """`[index, chance]`: the chance to win before that move."""
    found = _review(_load(data))
    valued = zip(found.moves, found.win_chances(), strict=True)
    return {"points": [[move.index, chance] for move, chance in valued if chance is not None]}


def evf(data: bytes) -> bytes:
    played = _load(data)
    return dumps_replay(played if isinstance(played, Replay) else played.to_replay(), "evf")


def _load(data: bytes) -> Replay | Record:
    played = Record.from_json(data) if is_record(data) else load_replay(data)
    shapes.check_size(*played.board.level.shape)
    moves = played.moves if isinstance(played, Replay) else played.history.moves
    if len(moves) > _limits.REVIEWED_MOVES:
        raise InvalidInput(
            f"its {len(moves):,} moves are past the pages' limit of {_limits.REVIEWED_MOVES:,}"
        )
    return played


def _review(played: Replay | Record) -> Review:
    return review(played) if isinstance(played, Replay) else ending.review(played)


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
