# Plays for the fewest clicks. A click depends on the position alone, flags included.

from libc.stdint cimport int32_t, int8_t, uint8_t

from deminer._kernel.core.adviser cimport Adviser
from deminer._kernel.core.boards.field cimport Field
from deminer._kernel.core.efficiency.outlook cimport Outlook
from deminer._kernel.core.efficiency.ranking cimport Ranker


cdef enum ClickKind:  # in the order of `_kernel/steps.py`
    REVEAL
    TOGGLE_FLAG
    CHORD


cdef struct Click:  # Cells are indices in rows.
    ClickKind kind
    int cell
    int aim  # the cell to open or to chord, which a flag only leads up to


cdef class EfficientPlayer(Adviser):
    cdef Outlook outlook
    cdef Ranker ranker
    cdef double* chances  # of a mine, in rows
    cdef Field field  # the referee's: the player is shown only its cells

    # Infer the position's chances, and return the outcome. It is ready for `decide` afterwards.
    cdef int find_chances(self, const int8_t* cells, int mines) except -1 nogil

    # Make a click on the field.
    cdef void make(self, Click click) noexcept nogil

    cdef Click safe_click(self, const int8_t* cells, const double* chances) noexcept nogil
    cdef Click click_towards(self, Py_ssize_t aim) noexcept nogil
    cdef int play(
        self, const uint8_t* mask, int first, int32_t* guesses, int32_t* clicks, list trace
    ) except -1 nogil
