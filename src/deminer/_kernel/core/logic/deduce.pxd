# The cheap rules. Each runs to its fixed point, which does not depend on the order of its steps.
# Each returns False, with `known.conflict` set, if it meets a clue that cannot hold.

from deminer._kernel.core.logic.knowledge cimport Knowledge


# All that one clue proves, with what has been proved so far.
cdef bint deduce_singles(Knowledge* known) noexcept nogil

# All that any one or two clues prove, likewise.
cdef bint deduce_pairs(Knowledge* known) noexcept nogil

cdef inline bint is_a_strip(const Knowledge* known) noexcept nogil:
    """Too thin to sweep: its tiles would be nearly empty."""
    return min(known.height, known.width) <= 2


# Whether so many clues have changed that a sweep is quicker than the work lists.
cdef bint is_worth_a_sweep(const Knowledge* known) noexcept nogil

# `deduce_pairs`, until `known.safe` holds a cell: opening that is the cheaper way on.
cdef bint deduce_until_safe(Knowledge* known) noexcept nogil

# Decide those of a ring of cells round `centre` that are still undecided.
cdef void prove_ring(Knowledge* known, int centre, unsigned ring, bint mines) noexcept nogil
