"""Does each request's work on a thread, and stops it when nobody waits for it."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Final, TypeVar

from starlette.types import Receive

from deminer._apps.web import _limits
from deminer._apps.web._exchange import Refused
from deminer._kernel import interrupt
from deminer.errors import BudgetExceeded

Result = TypeVar("Result")

_MOMENT: Final = 0.02  # Most work is done within these seconds, and so is spared its watcher.


class Workers:
    """Each piece of work has a thread at once, so a hard one holds up no other."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_limits.AT_ONCE, "deminer-web")
        self._stops: set[threading.Event] = set()

    async def run(self, receive: Receive, work: Callable[[], Result]) -> Result:
        """`receive` must have nothing more to give but the asker's leaving."""
        if len(self._stops) >= _limits.AT_ONCE:
            raise Refused(429, f"the server is busy with {_limits.AT_ONCE} requests: try again")
        loop, stop = asyncio.get_running_loop(), threading.Event()
        watchers: list[asyncio.Task[bool]] = []
        timer = loop.call_later(
            _MOMENT, lambda: watchers.append(loop.create_task(_stop_if_unwanted(receive, stop)))
        )
        self._stops.add(stop)
        try:
            return await loop.run_in_executor(self._threads, _stoppably, work, stop)
        except interrupt.Stopped:
            if any(watcher.done() and watcher.result() for watcher in watchers):
                raise BudgetExceeded(
                    f"this takes longer than the limit of {_limits.SECONDS} s for a request"
                ) from None
            raise Refused(503, "the server is stopping") from None
        finally:
            stop.set()
            self._stops.remove(stop)
            timer.cancel()
            for watcher in watchers:
                watcher.cancel()

    def stop_all(self) -> None:
        for stop in self._stops:
            stop.set()


def _stoppably(work: Callable[[], Result], stop: threading.Event) -> Result:
    interrupt.watch(stop)
    return work()


async def _stop_if_unwanted(receive: Receive, stop: threading.Event) -> bool:
    """Waits for the asker to leave, or the time to run out. Returns whether it was the time."""
    try:
        async with asyncio.timeout(_limits.SECONDS):
            while not (await receive())["type"].endswith(".disconnect"):
                pass
    except TimeoutError:
        return True
    finally:
        stop.set()
    return False
