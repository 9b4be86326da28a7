"""Makes `kill` and a closed terminal end a command as Ctrl-C does, with its cleaning up."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Final

_NAMES: Final = ("SIGTERM", "SIGHUP", "SIGBREAK")
# `timeout` and a closing terminal both send their signal twice.
_SECONDS_TO_CLEAN_UP: Final = 2.0


class SignalWatch:
    """Remembers the signal that ended a command."""

    def __init__(self) -> None:
        self._number = int(signal.SIGINT)
        self._deaf_until = 0.0

    @property
    def status(self) -> int:
        return 128 + self._number

    @contextmanager
    def watch(self) -> Iterator[None]:
        with ExitStack() as restore:
            if threading.current_thread() is threading.main_thread():
                for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
                    if signal.getsignal(number) == signal.SIG_DFL:  # as it is not under nohup
                        signal.signal(number, self._interrupt)
                        restore.callback(signal.signal, number, signal.SIG_DFL)
            yield

    def _interrupt(self, number: int, frame: object) -> None:
        if time.monotonic() >= self._deaf_until:
            self._number, self._deaf_until = number, time.monotonic() + _SECONDS_TO_CLEAN_UP
            raise KeyboardInterrupt
