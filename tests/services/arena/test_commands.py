"""How a bot's command is read, started and stopped."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deminer import ExternalBot, simulate
from deminer._services.arena._child import Child
from deminer._services.arena._command_line import split_as_windows
from tests import bots

FIRST_COVERED = """import json, sys
input(); print('{"protocol": 1}', flush=True)
for line in sys.stdin:
    asked = json.loads(line)
    cells = [[r, c] for r, row in enumerate(asked["cells"]) for c, v in enumerate(row) if v < 0]
    print(json.dumps({"id": asked["id"], "open": cells[:1]}), flush=True)
"""
RUN = ("simulate", "4x4/2", "--games", 40, "--seed", 1, "--json", "--strategy")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"C:\Users\O'Neil\bot.exe", [r"C:\Users\O'Neil\bot.exe"]),
        (r"py C:\O'Neil\bot.py C:\O'Neil", ["py", r"C:\O'Neil\bot.py", r"C:\O'Neil"]),
        (r'"C:\Program Files\bot.exe" --name="a b"', [r"C:\Program Files\bot.exe", "--name=a b"]),
        (r'\\server\share\bot  ""', [r"\\server\share\bot", ""]),
        (r"'C:\My Bots\bot.exe' -v", [r"C:\My Bots\bot.exe", "-v"]),
    ],
)
def test_commands_on_windows(command, words):
    assert split_as_windows(command) == words
    if os.name == "nt":
        assert list(ExternalBot(command).command) == words


@given(st.lists(st.text('a \\"')))
def test_what_windows_quotes_is_read_back(words):
    assert split_as_windows(subprocess.list2cmdline(words)) == words


def test_an_open_quote_is_refused_on_windows():
    with pytest.raises(ValueError, match="closing"):
        split_as_windows('bot "a b')


def test_a_programs_path_is_one_word(tmp_path):
    (path := tmp_path / "O'Neil's best bot").touch()
    assert ExternalBot(str(path)).command == (str(path),)
    bot = ExternalBot([path, "--name", 'a "b"'])
    assert ExternalBot(str(bot)) == bot


@pytest.mark.native
@pytest.mark.parametrize("bot", ["./bot", "bot", "bot.py", "my bots/first_covered.py:play"])
def test_simulate_takes_any_kind_of_bot(command, folder, bot):
    (folder / "bot.py").write_text(FIRST_COVERED)
    if os.name == "nt":
        (folder / "bot.cmd").write_text(f'@"{sys.executable}" bot.py\n')
    else:
        (folder / "bot").write_text(f'#!/bin/sh\nexec "{sys.executable}" bot.py\n')
        (folder / "bot").chmod(0o755)
    (folder / "my bots").mkdir()
    (folder / "my bots/first_covered.py").write_text("from tests.bots import reckless as play")
    if os.name == "nt" and bot == "./bot":
        bot = r".\bot.cmd"
    status, out, err = command(*RUN, bot)
    expected = simulate("4x4/2", 40, strategy=bots.reckless, seed=1)
    assert (status, err, 0 < expected.wins < 40) == (0, "", True)
    assert json.loads(out)["wins"] == expected.wins
    assert json.loads(out)["guesses_per_game"] == expected.guesses_per_game > 0


def test_a_programs_foul_ends_a_simulation(command, folder):
    (folder / "bot.py").write_text(FIRST_COVERED.replace("cells[:1]", "[]"))
    status, out, err = command(*RUN, "bot.py", "--games", 10**9)
    assert (status, out) == (2, "")
    assert err.endswith("the bot's move [] opens no cell\n")
    assert "--scheduler" in command(*RUN, "bot.py", "--scheduler", "here").err


def test_a_level_among_the_bots_is_pointed_out(command):
    assert "--level expert" in command("compare", "fast", "expert").err


def test_a_bot_is_stopped_though_its_group_cannot_be(monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError

    child = Child([sys.executable, "-ISc", "import time; time.sleep(600)"], 100)
    monkeypatch.setattr(*((subprocess, "run") if os.name == "nt" else (os, "killpg")), refuse)
    child.stop()
    assert child._process.returncode is not None
