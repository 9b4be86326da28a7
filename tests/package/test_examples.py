import re
import runpy
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from deminer import BACKEND, Game, Position, analyse, generate, simulate
from deminer.arena import ExternalBot, compare
from tests import ROOT
from tests.apps.gym.extras import need_sb3

EXAMPLES = ROOT / "examples"
NATIVE = BACKEND == "native"


@pytest.fixture
def run(capsys, monkeypatch):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_the_simple_bot(run):
    assert int(re.fullmatch(r"won (\d+) of 20 games\n", run("simple_bot.py", 20))[1]) >= 14
    assert len((EXAMPLES / "simple_bot.py").read_text().splitlines()) <= 20


@pytest.fixture
def desk(monkeypatch):
    """A game on a mock screen. A `window` opens over it after the first clicks."""
    grab = pytest.importorskip("PIL.ImageGrab")
    from tests.io.screenshot.pictures import draw

    game = Game(generate("beginner", (4, 4), start="opening", no_guess=True, seed=1))
    desk = SimpleNamespace(game=game, window=None, colour="navy", is_open=False, clicks=0)
    left, top, _, _ = draw(game.cells).box

    def click(x, y):
        assert not (desk.is_open and x >= desk.window[0] and y >= desk.window[1])
        desk.clicks += 1
        if not game.over:
            game.reveal(int(y - top) // 24, int(x - left) // 24)

    def look():
        image = draw(game.cells).image
        if desk.window and desk.clicks:
            desk.is_open = True
            image.paste(desk.colour, (*desk.window, *image.size))
        return image

    screen = SimpleNamespace(width=look().width, height=400)
    mouse = SimpleNamespace(click=click, moveTo=lambda x, y: None, size=lambda: screen)
    monkeypatch.setitem(sys.modules, "pyautogui", mouse)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setattr(grab, "grab", look)
    return desk


def test_the_screen_bot_plays_a_game_to_its_end(run, desk):
    assert run("screen_bot.py", 10).endswith(f"{desk.game.position}\n")
    assert (desk.game.cells < 0).sum() == 10
    assert len((EXAMPLES / "screen_bot.py").read_text().splitlines()) < 100


@pytest.mark.parametrize("colour", ["navy", "silver"])
@pytest.mark.parametrize("corner", [(199, 197), (223, 77), (31, 269), (0, 0)], ids=str)
def test_the_screen_bot_clicks_on_no_other_window(run, desk, corner, colour):
    desk.window, desk.colour = corner, colour
    run("screen_bot.py", 10)
    assert desk.is_open


def test_the_rollout_bot(run):
    rows = {
        line.split()[0]: line.split()
        for line in run("rollout_bot.py", 50 if NATIVE else 3).splitlines()
    }
    assert int(rows["rollouts"][1]) > 0
    assert rows["rollouts"][-1] == "0"  # forfeits


def test_the_external_bot_plays_as_its_function_does():
    path = EXAMPLES / "external_bot.py"
    choose = runpy.run_path(str(path))["choose"]
    here = simulate("9x6/7", 20, strategy=lambda p: choose(p.cells.tolist()), seed=1, record=True)
    bots = {"program": ExternalBot([sys.executable, path])}
    there = compare(bots, "9x6/7", 20, seed=1, record=True).results["program"]
    assert (there.won.tolist(), there.forfeits) == (here.won.tolist(), 0)
    assert 0 < there.wins < 20


def test_the_training_set(run, tmp_path):
    run("training_set.py", 1, tmp_path / "set.npz")
    with np.load(tmp_path / "set.npz") as data:
        cells, probabilities, mines = data["cells"], data["probabilities"], int(data["mines"])
    assert len(cells) > 10
    expected = analyse(Position(cells[-1], mines)).probabilities
    np.testing.assert_allclose(probabilities[-1], expected, rtol=1e-6)


@pytest.mark.native
def test_the_network_bot(run):
    need_sb3()  # which brings PyTorch
    rows = {line.split()[0]: line.split() for line in run("network_bot.py", 200).splitlines()}
    assert 100 < int(rows["network"][1]) <= int(rows["guesser"][1])  # of 500 games
    assert rows["network"][-1] == rows["guesser"][-1] == "0"  # forfeits


def test_the_masked_agent(run):
    first, last = map(int, re.findall(r"(\d+)%", run("masked_agent.py", 400 if NATIVE else 300)))
    assert last > (first + 10 if NATIVE else 0)


@pytest.mark.native
def test_maskable_ppo(run):
    need_sb3()
    before, after = map(int, re.findall(r"(\d+)%", run("maskable_ppo.py", 10_000)))
    assert after > before + 15
