# What every step of guessing gives.

cdef enum GuessSource:  # the step that chose a guess, in the order of `_kernel/steps.py`
    SAFEST
    BOOK
    ENDGAME
    FIFTY_FIFTY
    SEALED_REGION
    LOOKAHEAD


cdef struct Guess:
    int cell  # on the grid of the Knowledge
    double win_chance  # with perfect play, or NaN if that is not known
    GuessSource source


cdef inline bint is_tied(double score, double best) noexcept nogil:
    """Whether two scores differ by no more than the order of a sum could make them."""
    return abs(score - best) <= 1e-9 * abs(best)


cdef inline bint is_half(double chance) noexcept nogil:
    return abs(chance - 0.5) < 1e-9
