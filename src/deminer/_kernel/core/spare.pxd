# Each thread keeps the last solver that it used for each purpose, since a new one costs about as
# much as a position does. A solver is off the shelf while it works, so a call from a signal handler
# gets another, and one that an error has stopped halfway is never put back.

from deminer._kernel.core.solver cimport Solver


# The solver that this thread kept for the purpose, if it has this shape. Else None.
cpdef Solver take_spare(purpose, int height, int width)

# Keep a solver that has finished its work, unless it holds much memory.
cpdef keep_spare(purpose, Solver solver)
