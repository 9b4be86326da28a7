"""Picks the fastest routines that this processor can run, or those that DEMINER_SIMD names."""

import os


cdef const Routines* tables[3]
tables[:] = [avx2_routines(), baseline_routines(), plain_routines()]
cdef dict places = {tables[place].name.decode(): place for place in range(3) if tables[place]}

AVAILABLE = tuple(places)
CHOSEN = os.environ.get("DEMINER_SIMD", "").strip().lower() or AVAILABLE[0]
if CHOSEN not in AVAILABLE:
    raise ValueError(f"DEMINER_SIMD must be one of {AVAILABLE} on this machine, not {CHOSEN!r}")
simd = tables[<int>places[CHOSEN]]
