"""A child process that answers a line with a line, and cannot make its parent hang."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from deminer._services.arena._pipes import PolledPipes, ThreadedPipes
from deminer._solver.bots.referee import Foul

_SECONDS_TO_DIE: Final = 5.0
_Pipes: Final = ThreadedPipes if sys.platform == "win32" else PolledPipes


class Child:
    def __init__(self, command: Sequence[str], most_bytes: int) -> None:
        self._most_bytes = most_bytes
        try:
            self._process = _start(command)
        except OSError as error:
            raise Foul(f"the bot could not be started: {error.strerror}", "died") from None
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin is not None
        assert stdout is not None
        self._pipes = _Pipes(stdin, stdout, most_bytes)

    def ask(self, request: bytes, seconds: float) -> bytes:
        reply = self._pipes.exchange(request, seconds)
        if reply is None:
            raise Foul(f"the bot gave no answer in {seconds:g} s", "hung")
        if len(reply) > self._most_bytes:
            raise Foul(f"the bot wrote a line of over {self._most_bytes:,} bytes")
        if not reply:
            self.stop()
            raise Foul(f"the bot ended with status {self._process.returncode}", "died")
        return reply

    def stop(self, grace: float = 0.0) -> None:
        """End its input, give it `grace` seconds to exit, and kill whatever is left of it."""
        if self._process.returncode is not None:
            return
        try:
            self._pipes.end_input(grace)
        finally:
            self._kill()  # before the wait, after which another process may get its id
            with suppress(subprocess.TimeoutExpired):  # One that changed its user lives on.
                self._process.wait(_SECONDS_TO_DIE)
            self._pipes.close()

    def _kill(self) -> None:
        if sys.platform == "win32":
            command = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
            with suppress(OSError, subprocess.TimeoutExpired):
                quiet = subprocess.DEVNULL
                subprocess.run(command, stdout=quiet, stderr=quiet, timeout=_SECONDS_TO_DIE)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(OSError):
            self._process.kill()  # If its children could not be reached, it still can.


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    """In a group of its own, where it gets no Ctrl-C and can be killed with all its children."""
    pipe = subprocess.PIPE
    if sys.platform == "win32":
        # Left to itself, Windows finds `bot.exe` by the name `bot`, but not `bot.cmd`.
        words = [os.path.normpath(shutil.which(command[0]) or command[0]), *command[1:]]
        apart = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(words, stdin=pipe, stdout=pipe, creationflags=apart)
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
