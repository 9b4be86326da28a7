"""Where the games of a run are played: on threads, on an executor, or on a Dask cluster."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any, Final, TypeVar

from deminer._kernel import backend, version
from deminer._kernel.checks import show
from deminer._kernel.driver import Submitter, as_threads, run_on_executor, run_on_threads, split
from deminer.errors import BackendUnavailable, InvalidInput

# A part that is sent away lasts about a second, so the cost of sending it is lost in the work.
_THREAD_PARTS_PER_SENT_PART: Final = 16
_FEWEST_PARTS_AHEAD: Final = 128  # enough for workers that join later, or that we cannot count

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class WorkerPool:
    count: int
    executor: Submitter | None = None
    send: Callable[..., Generator[tuple[range, Any], None, None]] = run_on_executor

    @classmethod
    def of(cls, threads: object, executor: Any) -> "WorkerPool":
        """With an executor, `threads` is how many parts it can play at once, if it cannot tell."""
        count = as_threads(threads)
        if executor is None:
            return cls(count)
        if isinstance(executor, type) or not callable(getattr(executor, "submit", None)):
            raise InvalidInput(
                f"executor must be an Executor or a Dask client, not {show(executor)}"
            )
        if hasattr(executor, "get_executor") and hasattr(executor, "nthreads"):
            from deminer._kernel import dask_run

            if executor.asynchronous:
                raise InvalidInput("the Dask client is asynchronous: give one that blocks")
            return cls(dask_run.count_threads(executor) or count, executor, dask_run.run_on_dask)
        return cls(count, executor)

    def run(
        self, work: Callable[[range], Result], count: int, most: int
    ) -> Generator[tuple[range, Result], None, None]:
        """Yield `(part, work(part))` in order. `most` is the size of a part that suits a thread."""
        if self.executor is None:
            return run_on_threads(work, count, self.count, most)
        size = max(1, min(most * _THREAD_PARTS_PER_SENT_PART, count // (8 * self.count)))
        sent = partial(work_if_alike, _release(), work)
        ahead = max(4 * self.count, _FEWEST_PARTS_AHEAD)
        return self.send(sent, split(range(count), size), self.executor, ahead)


def work_if_alike(release: str, work: Callable[[range], Result], part: range) -> Result:
    """Runs on a worker."""
    if release != _release():
        raise BackendUnavailable(
            f"a worker has deminer {_release()}, but the run was started with {release}, and "
            "they may play differently: install the same on every machine"
        )
    return work(part)


def _release() -> str:
    return f"{version.__version__} ({backend.BACKEND})"
