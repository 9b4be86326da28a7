"""Asks one solver again and again under ever larger caps on memory. It needs Linux and glibc."""

import ctypes
import resource
import sys
from pathlib import Path

import numpy as np

from deminer import analyse, capi
from tests import hard

CAPS_ARE_IGNORED = 77  # an exit status


def main():
    new, start, probabilities = (
        capi.ctypes_function(f"solver_{name}") for name in ("new", "start", "probabilities")
    )
    position, _ = hard.scattered("300x300/9000", 0.05, seed=1)
    solver, chances = ctypes.c_void_p(), np.empty(position.shape)
    assert new(*position.shape, capi.FAST, ctypes.byref(solver)) == capi.OK
    assert start(solver, position.mines, position.cells.ctypes.data) == capi.OK
    limits, codes = resource.getrlimit(resource.RLIMIT_AS), []
    while not codes or codes[-1] == capi.NO_MEMORY:
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + int(2**16 * 1.2 ** len(codes)), limits[1]))
        if resource.getrlimit(resource.RLIMIT_AS) == limits:  # as under qemu
            sys.exit(CAPS_ARE_IGNORED)
        codes.append(probabilities(solver, chances.ctypes.data))
        resource.setrlimit(resource.RLIMIT_AS, limits)
    assert (codes[0], codes[-1]) == (capi.NO_MEMORY, capi.OK), codes
    np.testing.assert_allclose(chances, analyse(position).probabilities)


if __name__ == "__main__":
    main()
