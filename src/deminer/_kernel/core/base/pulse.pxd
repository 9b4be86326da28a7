# Lets a loop that holds no GIL answer Ctrl-C and the driver's stop signal.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t


cdef enum:
    # A unit of work is a few nanoseconds, so the GIL is taken some ten times a second.
    WORK_BETWEEN_POLLS = 1 << 24


ctypedef struct Pulse:
    int64_t work  # since the last poll; start it at 0


cdef inline int poll() except -1 with gil:
    PyErr_CheckSignals()
    __import__("deminer._kernel.interrupt", fromlist=["poll"]).poll()
    return 0


cdef inline int beat(Pulse* pulse, int64_t work) except -1 nogil:
    pulse.work += work
    if pulse.work < WORK_BETWEEN_POLLS:
        return 0
    pulse.work = 0
    return poll()
