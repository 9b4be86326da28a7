"""Works the parts of a run on a Dask cluster, and notices when the cluster has died.

It uses the client's own futures: `Client.get_executor` never settles one that it cannot fetch.
"""

import asyncio
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager
from itertools import islice, takewhile
from typing import Any, Final, TypeVar

from distributed import KilledWorker

from deminer._kernel.driver import Job
from deminer.errors import BackendUnavailable

PATIENCE: Final = 60  # seconds, for a scheduler that is silent or has lost all its workers
_POLL: Final = 0.5  # seconds

Result = TypeVar("Result")


def count_threads(client: Any) -> int:
    with _reaching_scheduler(client):
        return sum(client.nthreads(callback_timeout=PATIENCE).values())


def run_on_dask(
    jobs: Iterable[Job[Result]], client: Any, ahead: int
) -> Generator[tuple[range, Result], None, None]:
    """As `run_on_executor`. A cluster that dies is a `BackendUnavailable`."""
    waiting, had_workers = iter(jobs), count_threads(client) > 0
    running: deque[tuple[range, Any]] = deque()
    try:
        while True:
            with _reaching_scheduler(client):
                for part, work in islice(waiting, ahead - len(running)):
                    # Dask would otherwise take equal calls for one, and a bot may not repeat.
                    running.append((part, client.submit(work, pure=False)))
            if not running:
                return
            # One request fetches all that are ready, or a large cluster would outrun us.
            first, *rest = (future for _, future in running)
            ready = [first, *takewhile(lambda future: future.status == "finished", rest)]
            for result in _fetch(ready, client, had_workers):
                yield running.popleft()[0], result
            had_workers = True
    finally:
        for _, future in running:
            future.release()


def _fetch(futures: list[Any], client: Any, had_workers: bool) -> Any:
    """The futures' results. A cluster may take any time to get its first worker."""

    async def gather() -> Any:
        return await client.gather(futures, asynchronous=True)

    with _reaching_scheduler(client):
        fetching = asyncio.run_coroutine_threadsafe(gather(), client.loop.asyncio_loop)
    last_seen = time.monotonic()
    while not wait([fetching], _POLL).done:
        if count_threads(client):
            had_workers, last_seen = True, time.monotonic()
        elif had_workers and time.monotonic() - last_seen > PATIENCE:
            raise BackendUnavailable(
                f"the Dask cluster has lost all its workers, and none joined in {PATIENCE} seconds"
            )
    # A bot's own OSError says nothing of the connection.
    if any(future.status == "error" for future in futures) and (error := fetching.exception()):
        raise _explained(error)
    with _reaching_scheduler(client):
        return fetching.result()


@contextmanager
def _reaching_scheduler(client: Any) -> Iterator[None]:
    lost = "the connection to the Dask scheduler is lost or closed"
    if client.status != "running":
        raise BackendUnavailable(lost)
    try:
        yield
    except TimeoutError:
        raise BackendUnavailable(f"the Dask scheduler was silent for {PATIENCE} seconds") from None
    except Exception as error:
        if isinstance(error, OSError) or client.status != "running":
            raise BackendUnavailable(lost) from error
        if isinstance(error, CancelledError):
            raise BackendUnavailable("the Dask scheduler dropped the run") from error
        raise


def _explained(error: BaseException) -> BaseException:
    if isinstance(error, KilledWorker):
        return BackendUnavailable("the same part of the work killed one worker after another")
    if isinstance(error, RuntimeError) and "deserialization" in str(error):  # It has no class.
        return BackendUnavailable(
            "the scheduler cannot load the work: it needs this version of deminer, "
            "and any module that holds your bot"
        )
    return error
