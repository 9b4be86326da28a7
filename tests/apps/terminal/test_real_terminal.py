"""The full-screen game as a process, on a pseudo-terminal."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

from deminer import Level
from deminer._services.playing import saving
from deminer._services.playing.attempt import Dealer

pytest.importorskip("textual")
pytestmark = [pytest.mark.native, pytest.mark.skipif(os.name != "posix", reason="needs a pty")]


class Terminal:
    def __init__(self, master, process):
        self.master, self.process, self.seen = master, process, b""

    def press(self, keys, until):
        os.write(self.master, keys)
        start = len(self.seen)
        while until not in self.seen[start:]:
            assert select.select([self.master], [], [], 100)[0], self.seen
            self.seen += os.read(self.master, 1 << 16)

    def status(self):
        with suppress(OSError):
            while data := os.read(self.master, 1 << 16):
                self.seen += data
        return self.process.wait()


@contextmanager
def terminal(encoding="utf-8"):
    master, slave = os.openpty()
    variables = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    with subprocess.Popen(
        [sys.executable, "-m", "deminer", "play", "--seed", "1"],
        env=variables | {"PYTHONIOENCODING": encoding},
        start_new_session=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
    ) as process:
        os.close(slave)
        try:
            yield Terminal(master, process)
        finally:
            process.kill()
            os.close(master)


def test_a_terminal_from_before_utf_8():
    with terminal("latin-1") as game:
        game.press(b"", until=b"Mines 10")
        game.press(b"\xe9\xff\x80\xe9f", until=b"Mines 9")
        game.press(b"q", until=b"Game saved")
        assert game.status() == 0
    assert (b"#" in game.seen, b"\\u" in game.seen, b"Error" in game.seen) == (True, False, False)


def test_the_saved_game_is_offered_and_a_kill_saves_both():
    expert = Dealer().deal(Level.parse("expert"), 7)
    expert.play("flag", (0, 0))
    saving.save(expert)
    with terminal() as game:
        game.press(b"", until=b"Press s to go on with your saved game: expert")
        game.press(b"f", until=b"Mines 9")
        game.press(b"s", until=b"Mines 98")
        game.press(b"lf", until=b"Mines 97")
        game.process.send_signal(signal.SIGTERM)
        assert game.status() == 128 + signal.SIGTERM
    assert b"Traceback" not in game.seen
    assert [attempt.game.mines_left for attempt in saving.saved()] == [97, 9]
