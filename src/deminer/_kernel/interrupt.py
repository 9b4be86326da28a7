"""Lets long work be stopped: by Ctrl-C on the main thread, by the driver on its workers."""

import threading


class Stopped(BaseException):
    """Unwinds a worker whose result is no longer wanted. It never reaches a user."""


class _Watch(threading.local):
    stop: threading.Event | None = None


_watch = _Watch()


def watch(stop: threading.Event) -> None:
    """Make `poll` raise on this thread once `stop` is set."""
    _watch.stop = stop


def poll() -> None:
    """Called now and then by every long loop of both back ends."""
    if _watch.stop is not None and _watch.stop.is_set():
        raise Stopped
