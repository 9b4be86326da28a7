"""Takes the pictures of the pages for the README and the manual: python -m tools.draw_pages"""

import tempfile

import numpy as np
from playwright.sync_api import Page, sync_playwright

from deminer import Game, Replay, analyse, generate, solve
from deminer.replays import dumps_replay
from tests import ROOT
from tests.apps.web.pages import expect, press, transfer
from tests.apps.web.serving import CHROMIUM_FLAGS, Server, chromium

SEED = 5


def save(page: Page, name: str) -> None:
    page.evaluate("document.activeElement.blur()")
    page.screenshot(path=ROOT / "docs" / "images" / name)


def hasty_game() -> Replay:
    """A game of the bot's, but for one needless guess, which loses."""
    board = generate("expert", (0, 0), seed=SEED, index=2)
    game, cells = Game(board), solve(board).moves[:150]
    for cell in cells:
        game.reveal(*cell)
    risks = np.nan_to_num(analyse(game.position).probabilities, nan=1)
    last = np.unravel_index(np.where(board.mask, risks, 1).argmin(), risks.shape)
    return Replay.from_moves(board, [(400 * n, "reveal", c) for n, c in enumerate([*cells, last])])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as p:
        browser = p.chromium.launch(executable_path=chromium(), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1340, "height": 838}, device_scale_factor=1.5)
        cells = server.ask("analyse/example", {"seed": SEED})["cells"].replace("?", "c").lower()
        page.goto(f"{server.address}analyse#v=1&size=30x16&mines=99&cells={cells}")
        expect(page.locator("#moves li").first).to_be_visible()
        press(page, "b")
        expect(page.locator("#reveals")).to_be_visible()
        save(page, "analyse.png")

        page.emulate_media(color_scheme="dark")
        page.goto(f"{server.address}review")
        expect(page.locator("#yours")).not_to_be_empty()
        transfer(page, "drop", dumps_replay(hasty_game(), "evf"))
        page.locator("#moments button").last.click()
        expect(page.locator("#graph-note")).to_contain_text("%")
        save(page, "review.png")


if __name__ == "__main__":
    main()
