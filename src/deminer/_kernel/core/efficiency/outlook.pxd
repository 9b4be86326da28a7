# What each cell of a position promises to a player who saves clicks, as planes of numbers. They
# come from the cells and their chances of a mine alone. `pure/efficiency/outlook.py` says what each
# plane means, and does the same operations in the same order, so the two agree to the last bit.
#
# A cell is an index into a grid with a border two cells deep, as in a Knowledge.

cimport cython
from libc.stdint cimport int8_t, uint8_t


cdef enum CellKind:
    OUTSIDE
    NUMBER
    UNPROVED
    SAFE_CELL
    BARE_MINE  # proved, with no flag
    FLAGGED_MINE


cdef enum:  # the planes that the network reads
    LEFT_BY_SURE
    LEFT_BY_ANY
    BEST_READY
    BEST_PENDING
    BEST_SAFE
    BEST_UNPROVED
    WORTH_AROUND
    SAFE_AROUND
    WORTH
    ZERO
    CLEAR
    UNPROVED_AROUND
    RISK_AROUND
    BARE_AROUND
    PREMIUM
    GAIN_AMONG_SURE
    GAIN_AMONG_ANY
    QUICK_CHORD
    PROGRESS
    UNSHARED
    MOST_RISK
    UNLOCKED
    INFORMED
    RIVAL_PROGRESS
    PLANES


@cython.final
cdef class Outlook:
    cdef Py_ssize_t height, width, stride, size
    cdef Py_ssize_t offsets[8]  # from a cell to its neighbours, in reading order
    cdef uint8_t* kinds
    cdef int8_t* numbers
    cdef float* planes  # `size` numbers each
    cdef int safe_count, unproved_count
    cdef double density  # of mines among the unproved cells

    # Take in a position and its chances, both in rows. That fills `kinds` and the counts.
    cdef void load(self, const int8_t* cells, const double* chances) noexcept nogil

    # Fill the planes.
    cdef void survey(self) noexcept nogil


cdef inline float* plane(Outlook outlook, int which) noexcept nogil:
    return outlook.planes + which * outlook.size


cdef inline int in_rows(Outlook outlook, Py_ssize_t cell) noexcept nogil:
    """The cell's `row * width + col`."""
    return <int>(((cell - 2) // outlook.stride - 2) * outlook.width + (cell - 2) % outlook.stride)
