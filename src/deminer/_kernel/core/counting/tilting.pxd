# Exponential tilting, which convolves very many components in doubles, in far less than quadratic
# time.
#
# Weight each mine by the odds at which the board's expected mines equal its total. A series, so
# tilted and scaled to sum to 1, is the distribution of a sum of independent counts: a narrow bell,
# whose tails can be dropped. That changes no chance in its twelfth digit, but a dropped tail is not
# an impossible one. So this is only for an interior that can take whatever mines the components
# leave it: then each solution of a component is possible, and no proof needs the tails.

from libc.math cimport sqrt

from deminer._kernel.core.base.number cimport Wide, add, ratio, scaled, times, wide_make, wide_over
from deminer._kernel.core.counting.count cimport ModelCount, Series


cdef extern from *:
    const double NEGLIGIBLE "1e-20"  # beside 1, the sum of a tilted series


cdef enum:
    HALVINGS = 24  # of the range of the odds' logarithm


cdef inline bint can_tilt(const ModelCount* counts) noexcept nogil:
    """After the parts' series have been opened."""
    cdef int fewest = 0, most = 0, index
    for index in range(counts.part_count):
        fewest += counts.series[index].fewest
        most += counts.series[index].fewest + counts.series[index].size - 1
    return most < counts.mines and counts.mines - fewest < counts.interior


cdef inline double balancing_odds(const ModelCount* counts) noexcept nogil:
    cdef double low = 0.5 / counts.interior, high = 2.0 * counts.interior, odds, mean
    cdef int index, _
    for _ in range(HALVINGS):
        odds = sqrt(low * high)
        mean = counts.interior * odds / (1 + odds)
        for index in range(counts.part_count):
            mean += _mean(&counts.series[index], odds)
        if mean < counts.mines:
            low = odds
        else:
            high = odds
    return odds


cdef inline Wide tilt(Series* series, double odds) noexcept nogil:
    """Turn a part's Wide counts into chances, in place. Returns what they were divided by."""
    cdef const Wide* terms = <Wide*>series.inside
    cdef double* chances = <double*>series.outside
    cdef Wide total = wide_make(0, 0), power = wide_make(1, 0)
    cdef int index
    for index in range(series.size - 1, -1, -1):
        total = scaled(total, odds)
        add(&total, terms[index])
    for index in range(series.size):
        chances[index] = ratio(times(terms[index], power), total)
        chances[series.size + index] = 0
        power = scaled(power, odds)
    series.inside, series.outside = chances, chances + series.size
    return total


cdef inline void untilt_outside(const Series* series, double odds, Wide* outside) noexcept nogil:
    """The weight of each of a part's counts, up to a factor. None is 0, since each is possible."""
    cdef Wide power = wide_make(1, 0)
    cdef int index
    for index in range(series.size):
        outside[index] = scaled(power, max((<double*>series.outside)[index], NEGLIGIBLE))
        power = scaled(power, odds)


cdef inline void drop_tails(Series* series) noexcept nogil:
    """The terms stay in memory, with 0 outside, so a child may read past the new ends."""
    cdef const double* chances = <double*>series.inside
    cdef int first = 0, end = series.size
    while chances[first] < NEGLIGIBLE:
        first += 1
    while chances[end - 1] < NEGLIGIBLE:
        end -= 1
    series[0] = Series(
        series.fewest + first, end - first,
        <double*>series.inside + first, <double*>series.outside + first,
    )


cdef inline void join_tilted_interior(
    ModelCount* counts, Series* frontier, Wide scale, int fewest, const Wide* factorials
) noexcept nogil:
    """`scale` is the product of what `tilt` returned, and `fewest` the sum of the parts' own."""
    cdef const double* chances = <double*>frontier.inside
    cdef double* weights = <double*>frontier.outside
    cdef int cells = counts.interior, middle = frontier.size // 2, index
    cdef int left = counts.mines - frontier.fewest  # for the interior, at the first term
    cdef double odds = counts.tilt, total = 0, mined = 0
    weights[middle] = 1
    for index in range(middle, frontier.size - 1):
        weights[index + 1] = weights[index] * (left - index) / ((cells - left + index + 1) * odds)
    for index in range(middle - 1, -1, -1):
        weights[index] = weights[index + 1] * ((cells - left + index + 1) * odds) / (left - index)
    for index in range(frontier.size):
        total += chances[index] * weights[index]
        mined += chances[index] * weights[index] * (left - index)
    counts.interior_chance = mined / total / cells

    left -= middle
    cdef Wide ways = wide_over(factorials[cells], times(factorials[left], factorials[cells - left]))
    counts.layouts = wide_over(
        scaled(times(scale, ways), total), _power(odds, frontier.fewest + middle - fewest)
    )


cdef inline double _mean(const Series* series, double odds) noexcept nogil:
    cdef Wide total = wide_make(0, 0), mines = total
    cdef int index
    for index in range(series.size - 1, -1, -1):
        total, mines = scaled(total, odds), scaled(mines, odds)
        add(&total, (<Wide*>series.inside)[index])
        add(&mines, scaled((<Wide*>series.inside)[index], index))
    return series.fewest + ratio(mines, total)


cdef inline Wide _power(double base, int exponent) noexcept nogil:
    cdef Wide result = wide_make(1, 0), square = wide_make(base, 0)
    while exponent:
        if exponent & 1:
            result = times(result, square)
        square, exponent = times(square, square), exponent >> 1
    return result
