# Exact model counting, where a model is a layout. A forward pass counts each component's solutions
# by their mines; these counts are convolved with each other and with the interior's binomial; and a
# backward pass gives each box's marginal, its chance of a mine.

from deminer._kernel.core.base.number cimport Wide
from deminer._kernel.core.base.workspace cimport Workspace
from deminer._kernel.core.counting.component cimport Component


cdef struct Part:  # a component and its marginals; the counts of a search share the components
    Component* component
    int shown  # Only the ends whose watched boxes hold this many mines count.
    double lowest  # of the chances above 0; or 0 if that is not known
    double* chances  # of a mine in a cell of each box; 0 or 1 only where that is proved


cdef struct Series:  # a generating function: term i is for `fewest + i` mines
    int fewest, size
    void* inside  # Numbers: the layouts of some components
    void* outside  # Numbers: the layouts of all the other undecided cells, given that number


cdef struct ModelCount:  # the layouts of a position, and the marginals
    Part* parts
    int part_count
    int interior  # undecided cells that touch no clue
    int mines  # in the parts and the interior
    double interior_chance
    bint proves  # False if no box has a chance of 0 or 1
    Wide layouts
    # Each part's series comes first. Series `part_count + i` joins series `2i` and `2i + 1`,
    # so the last is that of all the parts. With no part there is one, of the empty layout.
    Series* series
    double tilt  # 0, or the odds of the exponential tilting: see `tilting.pxd`


cdef enum:  # what `count_exactly` returns
    COUNTED
    TOO_COSTLY
    NO_LAYOUT


# Fill in the layouts, the chances and the series. Each diagram must tally its mines.
cdef int count_exactly(ModelCount* counts, Workspace* work) except -1 nogil

# Its two halves: the layouts and the interior's chance, and then the other marginals.
cdef int count_layouts(ModelCount* counts, Workspace* work) except -1 nogil
cdef int find_marginals(ModelCount* counts, Workspace* work) except -1 nogil
