"""Watches one call on Linux: its time, its memory, and how long Ctrl-C would have waited."""

import itertools
import re
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from deminer import DeminerError


class Watched(NamedTuple):
    seconds: float
    memory: int  # the peak, in bytes above what was in use before
    deaf: float  # the longest time in which no signal was handled
    ending: str  # "returned", or the name of the exception


def memory(field: str = "VmRSS") -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def watch(call: Callable[[], object], patience: float) -> Watched:
    """Press Ctrl-C after `patience` seconds. All times are CPU time, of all threads together."""
    heard = [time.process_time()]

    def hear(*_: object) -> None:
        heard.append(time.process_time())
        if heard[-1] - heard[0] > patience:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    Path("/proc/self/clear_refs").write_text("5")  # Forget the peak so far.
    before, ending = memory(), "returned"
    signal.signal(signal.SIGALRM, hear)
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    heard[0] = time.process_time()
    try:
        call()
    except (DeminerError, MemoryError, KeyboardInterrupt) as error:
        ending = type(error).__name__
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    heard.append(time.process_time())
    deaf = max(later - earlier for earlier, later in itertools.pairwise(heard))
    return Watched(heard[-1] - heard[0], max(memory("VmHWM") - before, 0), deaf, ending)
