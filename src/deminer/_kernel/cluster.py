"""Where the parts of a batch are worked: on threads, on an executor, or on a Dask cluster."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Final, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from deminer._kernel import backend, version
from deminer._kernel.checks import show
from deminer._kernel.driver import Submitter, as_threads, run_on_executor, run_on_threads, split
from deminer.errors import BackendUnavailable, InvalidInput

# A part that is sent away lasts about a second, so the cost of sending it is lost in the work.
_THREAD_PARTS_PER_SENT_PART: Final = 16
_FEWEST_PARTS_AHEAD: Final = 128  # enough for workers that join later, or that we cannot count
# Parts that carry much data are smaller and fewer, so that little memory is in transit.
_BYTES_PER_PART: Final = 1 << 21
_BYTES_PER_THREAD_PART: Final = 1 << 19  # The allocator reuses blocks this small.
_BYTES_AHEAD: Final = 1 << 24

Progress: TypeAlias = Callable[[int, int], object]
Result = TypeVar("Result")
_Arrays: TypeAlias = Sequence[NDArray[Any]]


def as_progress(progress: Progress | None) -> Progress:
    if progress is not None and not callable(progress):
        raise InvalidInput(f"progress must be a function, not {show(progress)}")
    return _ignore_progress if progress is None else progress


def _ignore_progress(done: int, total: int) -> None:
    pass


@dataclass(frozen=True, slots=True)
class WorkerPool:
    """The `threads`, `executor` and `progress` of a batch call.

    Work that may go to an executor must be a module's function, or a `partial` of one.
    """

    count: int
    progress: Progress = _ignore_progress
    executor: Submitter | None = None
    send: Callable[..., Generator[tuple[range, Any], None, None]] = run_on_executor

    @classmethod
    def of(
        cls, threads: object, executor: Any = None, progress: Progress | None = None
    ) -> "WorkerPool":
        """With an executor, `threads` is how many parts it can work at once, if it cannot tell."""
        count, progress = as_threads(threads), as_progress(progress)
        if executor is None:
            return cls(count, progress)
        if isinstance(executor, type) or not callable(getattr(executor, "submit", None)):
            raise InvalidInput(
                f"executor must be an Executor or a Dask client, not {show(executor)}"
            )
        if hasattr(executor, "get_executor") and hasattr(executor, "nthreads"):
            from deminer._kernel import dask_run

            if executor.asynchronous:
                raise InvalidInput("the Dask client is asynchronous: give one that blocks")
            count = dask_run.count_threads(executor) or count
            return cls(count, progress, executor, dask_run.run_on_dask)
        return cls(count, progress, executor)

    def without_threads(self) -> "WorkerPool":
        """For work that threads would not speed up. An executor still gets it."""
        return replace(self, count=1) if self.executor is None else self

    def run(
        self, work: Callable[[range], Result], count: int, most: int, row_bytes: int = 1
    ) -> Generator[tuple[range, Result], None, None]:
        """Yield `(part, work(part))` in order, for parts of `range(count)`.

        `most` is the size of a part that suits a thread, and `row_bytes` about what each index
        adds to a part's result.
        """
        if self.executor is None:
            most = min(most, _BYTES_PER_THREAD_PART // row_bytes)
            results = run_on_threads(work, count, self.count, most, _BYTES_AHEAD // row_bytes)
            return self._told(results, count)
        return self._run_away(lambda part: partial(work, part), count, most, row_bytes)

    def fill(self, work: Callable[..., object], given: _Arrays, out: _Arrays, most: int) -> None:
        """Fill the arrays `out`, whose row `k` depends on `k` and on row `k` of those `given`.

        `work(first, *given, *out)` gets the rows of one part, from `first` on, and writes all of
        its `out`. Threads write in place, and an executor is sent only the part's own rows.
        """
        count = len(out[0])
        if self.executor is None:

            def in_place(part: range) -> None:
                work(part.start, *_rows(given, part), *_rows(out, part))

            for _ in self.run(in_place, count, most):
                pass
            return

        def job(part: range) -> Callable[[], _Arrays]:
            forms = [(rows.shape, rows.dtype) for rows in _rows(out, part)]
            return partial(fill_new_arrays, work, part.start, _rows(given, part), forms)

        row_bytes = sum(array[:1].nbytes for array in (*given, *out))
        with closing(self._run_away(job, count, most, max(row_bytes, 1))) as results:
            for part, filled in results:
                for rows, values in zip(_rows(out, part), filled, strict=True):
                    rows[...] = values

    def _run_away(
        self, job: Callable[[range], Callable[[], Result]], count: int, most: int, row_bytes: int
    ) -> Generator[tuple[range, Result], None, None]:
        most = min(most * _THREAD_PARTS_PER_SENT_PART, _BYTES_PER_PART // row_bytes)
        size = max(1, min(most, count // (8 * self.count)))
        ahead = max(4 * self.count, min(_FEWEST_PARTS_AHEAD, _BYTES_AHEAD // (size * row_bytes)))
        jobs = (
            (part, partial(work_if_alike, _release(), job(part)))
            for part in split(range(count), size)
        )
        return self._told(self.send(jobs, self.executor, ahead), count)

    def _told(
        self, results: Generator[tuple[range, Result], None, None], count: int
    ) -> Generator[tuple[range, Result], None, None]:
        """The same results. `progress` hears of each part once the caller has dealt with it."""
        with closing(results):
            for part, result in results:
                yield part, result
                self.progress(part.stop, count)


def _rows(arrays: _Arrays, part: range) -> _Arrays:
    return [array[part.start : part.stop] for array in arrays]


def fill_new_arrays(
    work: Callable[..., object],
    first: int,
    given: _Arrays,
    forms: Sequence[tuple[tuple[int, ...], np.dtype[Any]]],
) -> _Arrays:
    """Runs on a worker."""
    out = [np.empty(shape, dtype) for shape, dtype in forms]
    work(first, *given, *out)
    return out


def work_if_alike(release: str, job: Callable[[], Result]) -> Result:
    """Runs on a worker."""
    if release != _release():
        raise BackendUnavailable(
            f"a worker has deminer {_release()}, but the run was started with {release}, and "
            "their results may differ: install the same on every machine"
        )
    return job()


def _release() -> str:
    return f"{version.__version__} ({backend.BACKEND})"
