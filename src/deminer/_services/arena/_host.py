"""The program that plays a `module:function` bot. Its arguments are that, and `sys.path`."""

import json
import os
import sys
from collections.abc import Callable, Iterable

from deminer._services.arena.external import PROTOCOL
from deminer._solver.bots.referee import Foul, describe, load_bot
from deminer._solver.bots.replies import cells_of
from deminer.errors import InvalidInput
from deminer.position import Position


def main() -> None:
    address, *sys.path[:] = sys.argv[1:]
    # The protocol gets copies of stdin and stdout, so the bot's own reads and prints miss it.
    requests = os.fdopen(os.dup(0), "rb", closefd=False)
    replies = os.fdopen(os.dup(1), "w", closefd=False)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    serve(address, requests, lambda reply: print(json.dumps(reply), file=replies, flush=True))


def serve(address: str, lines: Iterable[bytes], answer: Callable[[object], None]) -> None:
    requests = map(json.loads, lines)
    mines = next(requests)["mines"]
    try:
        bot = load_bot(address)
    except InvalidInput as error:
        answer({"error": str(error)})
        return
    answer({"protocol": PROTOCOL})
    for request in requests:
        position = Position(request["cells"], mines)
        try:
            move = bot(position)
        except Exception as error:
            answer({"id": request["id"], "error": describe(error)})
        else:
            answer({"id": request["id"], "open": _as_json(move, position)})


def _as_json(move: object, position: Position) -> object:
    try:
        return list(cells_of(move, position.shape))
    except Foul:
        # The arena is the judge, so it gets the wrong move, as far as JSON can hold it.
        try:
            return json.loads(json.dumps(move, default=_plain))
        except (TypeError, ValueError, RecursionError):
            return None


def _plain(value: object) -> object:
    return getattr(value, "tolist", value.__repr__)()


if __name__ == "__main__":
    main()
