# Arithmetic on counts of layouts, written once for two types. With up to 1,000 undecided cells no
# count passes 2^1000, so a plain double holds it; past that a Wide does. Neither underflows: a
# count is 0 only if no layout exists.

from libc.math cimport frexp


cdef extern from "base/wide.h" nogil:
    ctypedef struct Wide:
        double mantissa
        int exponent  # of 2^256

    Wide wide_make(double mantissa, int exponent) noexcept
    Wide wide_times(Wide a, Wide b) noexcept
    Wide wide_over(Wide a, Wide b) noexcept
    Wide wide_plus(Wide a, Wide b) noexcept
    double wide_to_double(Wide a) noexcept


cdef enum:
    MOST_CELLS_FOR_DOUBLES = 1000


ctypedef fused Number:
    double
    Wide


cdef inline void assign(Number* target, double value) noexcept nogil:
    if Number is double:
        target[0] = value
    else:
        target[0] = wide_make(value, 0)


cdef inline void assign_wide(Number* target, Wide value) noexcept nogil:
    if Number is double:
        target[0] = wide_to_double(value)
    else:
        target[0] = value


cdef inline Wide widen(Number a) noexcept nogil:
    if Number is double:
        return wide_make(a, 0)
    else:
        return a


cdef inline void add(Number* total, Number a) noexcept nogil:
    if Number is double:
        total[0] += a
    else:
        total[0] = wide_plus(total[0], a)


cdef inline Number times(Number a, Number b) noexcept nogil:
    if Number is double:
        return a * b
    else:
        return wide_times(a, b)


cdef inline Number scaled(Number a, double factor) noexcept nogil:
    if Number is double:
        return a * factor
    else:
        return wide_make(a.mantissa * factor, a.exponent)


cdef inline double ratio(Number a, Number b) noexcept nogil:
    if Number is double:
        return a / b
    else:
        return wide_to_double(wide_over(a, b))


cdef inline bint is_zero(Number a) noexcept nogil:
    if Number is double:
        return a == 0
    else:
        return a.mantissa == 0


cdef inline double rough_log2(Wide a) noexcept nogil:
    """Linear between powers of two. Unlike a library's log2, it is the same on every machine."""
    cdef int exponent
    cdef double fraction = frexp(a.mantissa, &exponent)
    return 2 * fraction - 2 + exponent + 256.0 * a.exponent


cdef inline double uncertain(double chance) noexcept nogil:
    """Keep a chance off 0 and 1, which are reserved for what logic has proved."""
    return min(max(chance, 1e-300), 1 - 1.2e-16)


cdef inline double share(Number mined, Number clear) noexcept nogil:
    """mined / (mined + clear). It is 0 or 1 only where one of the two counts is 0."""
    if is_zero(mined):
        return 0
    if is_zero(clear):
        return 1
    add(&clear, mined)
    return uncertain(ratio(mined, clear))
