"""Makes docs/images/game.svg: a real game, with a hint on the screen."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from deminer import HIDDEN, Level, hint
from deminer._apps.terminal.screen import Minesweeper
from deminer._services.playing.attempt import Attempt, Dealer
from deminer._solver.analysis import analyse

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "game.svg"


def half_played() -> Attempt:
    """An expert game, played with its mines flagged until one clue alone proves nothing."""
    attempt = Dealer("no guess").deal(Level.parse("expert"), seed=4)
    game = attempt.game
    attempt.play("reveal", (8, 15))
    while (found := hint(game.position)).logic == "single":
        attempt.play("reveal", found.cell)
        for cell in analyse(game.position).certain_mines:
            if game.cells[cell] == HIDDEN:
                attempt.play("flag", cell)
    return attempt


async def draw() -> str:
    application = Minesweeper(half_played())
    async with application.run_test(size=(112, 24)) as pilot:
        await pilot.press("p", "question_mark")
        await application.workers.wait_for_complete()
        await pilot.pause()
        # The reader's own monospaced font will do: the picture should fetch nothing.
        return re.sub(r"@font-face \{.*?\}", "", application.export_screenshot(), flags=re.DOTALL)


if __name__ == "__main__":
    PICTURE.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:  # The game is saved as it is played.
        os.environ.update(XDG_DATA_HOME=scratch, XDG_STATE_HOME=scratch)
        PICTURE.write_text(asyncio.run(draw()), encoding="utf-8")
