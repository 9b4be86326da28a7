"""Two ways to send a child a line and read one back, within a time limit.

`Popen.communicate` has a timeout too, but serves for one exchange only.
"""

import os
import select
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Final

_BYTES_PER_READ: Final = 1 << 16


class ThreadedPipes:
    """Only a thread of its own touches the pipes, since to write can block as well as to read."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes], most_bytes: int) -> None:
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._thread = threading.Thread(
            target=self._carry, args=(stdin, stdout, most_bytes), name="deminer-bot", daemon=True
        )
        self._thread.start()

    def exchange(self, request: bytes, seconds: float) -> bytes | None:
        """The reply: empty if the output has ended, cut short if too long, and None if late."""
        self._requests.put(request)
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            with suppress(Empty):  # Ctrl-C cannot break a long wait on Windows.
                return self._replies.get(timeout=min(left, 0.25))
        return None

    def end_input(self, grace: float) -> None:
        """End the child's input, and wait so long for its output to end."""
        self._requests.put(None)
        self._thread.join(grace)

    def close(self) -> None:
        """Once the child is dead."""
        self._thread.join(1.0)

    def _carry(self, stdin: IO[bytes], stdout: IO[bytes], most_bytes: int) -> None:
        with stdout:
            while request := self._requests.get():
                with suppress(OSError):  # If it has died, the read will tell.
                    stdin.write(request)
                    stdin.flush()
                self._replies.put(stdout.readline(most_bytes + 1))
            with suppress(OSError):
                stdin.close()
            stdout.read(most_bytes)  # returns when it exits


class PolledPipes:
    """The same, and quicker for having no thread to wake. Windows cannot poll a pipe."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes], most_bytes: int) -> None:
        assert sys.platform != "win32"
        self._stdin, self._stdout, self._most_bytes = stdin, stdout, most_bytes
        self._unread = bytearray()
        self._writable, self._readable = select.poll(), select.poll()
        self._writable.register(stdin, select.POLLOUT)
        self._readable.register(stdout, select.POLLIN)
        os.set_blocking(stdin.fileno(), False)

    def exchange(self, request: bytes, seconds: float) -> bytes | None:
        deadline, sent = time.monotonic() + seconds, self._write(request)
        while sent < len(request):
            if not self._writable.poll(_milliseconds_to(deadline)):
                return None
            sent += self._write(memoryview(request)[sent:])
        unread, searched = self._unread, 0
        while not (end := unread.find(b"\n", searched) + 1):
            searched = len(unread)
            more = b"" if searched > self._most_bytes else self._read(deadline)
            if more is None:
                return None
            if not more:
                end = searched
                break
            if not unread and more.find(b"\n") == len(more) - 1:  # as it nearly always is
                return more
            unread += more
        line, self._unread = bytes(unread[:end]), unread[end:]
        return line

    def end_input(self, grace: float) -> None:
        self._stdin.close()
        deadline = time.monotonic() + grace
        while time.monotonic() < deadline and self._read(deadline):
            pass

    def close(self) -> None:
        self._stdin.close()
        self._stdout.close()

    def _write(self, data: bytes | memoryview) -> int:
        try:
            return os.write(self._stdin.fileno(), data)
        except BlockingIOError:
            return 0
        except OSError:  # If it has died, the read will tell.
            return len(data)

    def _read(self, deadline: float) -> bytes | None:
        if not self._readable.poll(_milliseconds_to(deadline)):
            return None
        return os.read(self._stdout.fileno(), _BYTES_PER_READ)


def _milliseconds_to(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0) * 1000
