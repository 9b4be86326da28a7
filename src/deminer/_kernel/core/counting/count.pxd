# Exact probabilities: the components' counts, joined with each other and with the interior.

from deminer._kernel.core.counting.component cimport Component
from deminer._kernel.core.base.number cimport Wide
from deminer._kernel.core.base.workspace cimport Workspace


cdef struct Part:  # a component's place in a census; a lookahead's censuses share components
    Component* component
    int shown  # only the ends that show this count
    double* chances  # of a mine in a cell of each box; 0 or 1 only where that is proved


cdef struct Series:  # by the number of mines, from `fewest` up
    int fewest, size
    void* inside  # Counts: the layouts of some components
    void* outside  # Counts: the layouts of all the other undecided cells, given that number


cdef struct Census:
    Part* parts
    int part_count
    int interior  # undecided cells that touch no clue
    int mines  # in the parts and the interior
    double interior_chance
    Wide layouts
    # Each part's series comes first. Series `part_count + i` joins series `2i` and `2i + 1`,
    # so the last is that of all the parts. With no part there is one, of the empty layout.
    Series* series
    double tilt  # 0, or the odds with which the series were tilted into doubles: see `tilt`


cdef enum:  # what `weigh` returns
    WEIGHED
    TOO_COSTLY
    NO_LAYOUT


# Fill in the layouts, the chances and the series. Every part needs a tallied diagram.
cdef int weigh(Census* census, Workspace* work) except -1 nogil

# The two halves of `weigh`: the layouts and the interior's chance, and then the other chances.
cdef int count_layouts(Census* census, Workspace* work) except -1 nogil
cdef int share_out(Census* census, Workspace* work) except -1 nogil

# For estimates, in which each mine has fixed `odds` and the total is left free.
cdef int open_series(Part* part, Workspace* work, Series* series) except -1 nogil
cdef double mean_mines(Series* series, Workspace* work, double odds) noexcept nogil
cdef int spread(Part* part, Workspace* work, const Series* series) except -1 nogil
