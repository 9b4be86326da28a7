"""The steps of the model that NumPy would do slowly: those that pick rows, or fuse passes.

Every matrix has a row of UNITS for each cell of a batch. Lesson `i` has the cells from `starts[i]`
up to `starts[i + 1]`.
"""

from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memcpy, memset

import numpy as np

from deminer._kernel.core.guessing cimport inputs, network
from deminer._kernel.core.guessing.inputs cimport REALS, TAGS, Traits
from deminer._kernel.core.guessing.network cimport OUTPUT_SCALE, POOL_DIVISOR, UNITS


cdef extern from *:
    """
    #define HIGHEST (255.0f / OUTPUT_SCALE)
    #define SAFE_SUM 9.0f
    #define PUSH 0.05f
    #define ABSENT (-1)
    typedef float Units __attribute__((vector_size(4 * UNITS), aligned(4), may_alias));
    #define ADD(sums, terms) (*(Units *)(sums) += *(const Units *)(terms))
    """
    const float HIGHEST  # output
    const float SAFE_SUM, PUSH  # In the core, a sum wraps round at 16.
    const int ABSENT
    void add "ADD"(float* sums, const float* terms) noexcept nogil
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil


SIZES = {
    "units": UNITS,
    "head_units": network.HEAD_UNITS,
    "exchanges": network.EXCHANGES,
    "tag_rows": inputs.TAG_ROWS,
    "reals": REALS,
    "figures": inputs.FIGURES,
    "output_scale": OUTPUT_SCALE,
    "weight_scale": network.WEIGHT_SCALE,
    "largest_weight": network.LARGEST_WEIGHT,
    "correction_scale": network.CORRECTION_SCALE,
}


def gather(const uint8_t[:, ::1] traits, const int64_t[::1] starts, const int64_t[::1] picks):
    """The starts, tags, neighbours and reals of some lessons, and where each cell came from."""
    cdef Py_ssize_t lesson, cell, k, total = 0, at = 0, first, place
    cdef const Traits* source
    for lesson in range(picks.shape[0]):
        total += starts[picks[lesson] + 1] - starts[picks[lesson]]
        for cell in range(starts[picks[lesson]], starts[picks[lesson] + 1]):
            prefetch(&traits[cell, 0])
    result = (
        np.empty(picks.shape[0] + 1, np.int64),
        np.empty((total, TAGS), np.uint16),
        np.empty((total, 8), np.int32),
        np.empty((total, REALS), np.float32),
        np.empty(total, np.int64),
    )
    cdef int64_t[::1] new_starts = result[0], origins = result[4]
    cdef uint16_t[:, ::1] tags = result[1]
    cdef int32_t[:, ::1] neighbours = result[2]
    cdef float[:, ::1] reals = result[3]
    for lesson in range(picks.shape[0]):
        new_starts[lesson] = first = at
        for cell in range(starts[picks[lesson]], starts[picks[lesson] + 1]):
            source, origins[at] = <const Traits*>&traits[cell, 0], cell
            memcpy(&tags[at, 0], source.tags, sizeof(source.tags))
            for k in range(8):
                place = source.neighbours[k]
                neighbours[at, k] = first + place - 1 if place else ABSENT
            for k in range(REALS):
                reals[at, k] = source.reals[k] * (<float>1 / OUTPUT_SCALE)
            at += 1
    new_starts[picks.shape[0]] = at
    return result


def add_tags(const float[:, ::1] table, const uint16_t[:, ::1] tags, float[:, ::1] sums):
    cdef Py_ssize_t cell, k
    cdef float total[UNITS]
    for cell in range(tags.shape[0]):
        memcpy(total, &sums[cell, 0], sizeof(total))
        for k in range(TAGS):
            add(total, &table[tags[cell, k], 0])
        memcpy(&sums[cell, 0], total, sizeof(total))


def scatter_tags(const float[:, ::1] misses, const uint16_t[:, ::1] tags, float[:, ::1] table):
    """The transpose of `add_tags`."""
    cdef Py_ssize_t cell, k
    table[:] = 0
    for cell in range(tags.shape[0]):
        for k in range(TAGS):
            add(&table[tags[cell, k], 0], &misses[cell, 0])


def hear(const float[:, ::1] rows, const int32_t[:, ::1] neighbours, float[:, ::1] heard):
    """The scaled sum of the neighbours' rows. Neighbours are mutual, so it is its own transpose."""
    cdef Py_ssize_t cell, k, other
    cdef float total[UNITS]
    cdef float nothing[UNITS]
    memset(nothing, 0, sizeof(nothing))
    for cell in range(rows.shape[0]):
        memset(total, 0, sizeof(total))
        for k in range(8):
            other = neighbours[cell, k]
            add(total, <const float*>nothing if other == ABSENT else &rows[other, 0])
        for k in range(UNITS):
            heard[cell, k] = total[k] * (<float>1 / (1 << network.NEIGHBOUR_BITS))


def activate(float[:, ::1] sums, const float[::1] bias):
    """Add the bias to the sums, and return them cut to the range of a byte."""
    cdef Py_ssize_t cell, unit
    result = np.empty_like(sums)
    cdef float[:, ::1] outputs = result
    for cell in range(sums.shape[0]):
        for unit in range(UNITS):
            sums[cell, unit] += bias[unit]
        for unit in range(UNITS):
            outputs[cell, unit] = min(max(sums[cell, unit], <float>0), HIGHEST)
    return result


def gate(const float[:, ::1] misses, const float[:, ::1] sums, float[:, ::1] passed):
    """Back through `activate`, with a push on sums that stray. Returns the bias's slopes."""
    cdef Py_ssize_t cell, unit
    cdef float value, miss, excess
    cdef float total[UNITS]
    memset(total, 0, sizeof(total))
    for cell in range(sums.shape[0]):
        for unit in range(UNITS):
            value, miss = sums[cell, unit], misses[cell, unit]
            excess = value - min(max(value, -SAFE_SUM), SAFE_SUM)
            passed[cell, unit] = miss if (value > 0) & (value < HIGHEST) else PUSH * excess
        add(total, &passed[cell, 0])
    return np.array(<float[:UNITS]>total)


def pool(const float[:, ::1] rows, const int64_t[::1] starts, float[:, ::1] pools):
    """Begin each lesson's row of `pools` with its cells' scaled sums, and then their maxima."""
    cdef Py_ssize_t lesson, cell, unit
    cdef float sums[UNITS]
    cdef float peaks[UNITS]
    for lesson in range(pools.shape[0]):
        memset(sums, 0, sizeof(sums))
        memset(peaks, 0, sizeof(peaks))
        for cell in range(starts[lesson], starts[lesson + 1]):
            add(sums, &rows[cell, 0])
            for unit in range(UNITS):
                peaks[unit] = max(peaks[unit], rows[cell, unit])
        for unit in range(UNITS):
            pools[lesson, unit] = sums[unit] / POOL_DIVISOR
            pools[lesson, UNITS + unit] = peaks[unit]


def unpool(const float[:, ::1] pool_misses, const float[:, ::1] pools, const float[:, ::1] rows,
           const int64_t[::1] starts, float[:, ::1] misses):
    """Back through `pool`. Of cells that tie for a maximum, the first takes its miss."""
    cdef Py_ssize_t lesson, cell, unit
    cdef float shared[UNITS]
    cdef float unclaimed[UNITS]
    cdef float peaks[UNITS]
    cdef float claimed
    for lesson in range(pools.shape[0]):
        for unit in range(UNITS):
            shared[unit] = pool_misses[lesson, unit] / POOL_DIVISOR
            unclaimed[unit] = pool_misses[lesson, UNITS + unit]
            peaks[unit] = pools[lesson, UNITS + unit]
        for cell in range(starts[lesson], starts[lesson + 1]):
            for unit in range(UNITS):
                claimed = unclaimed[unit] * (rows[cell, unit] == peaks[unit])
                unclaimed[unit] -= claimed
                misses[cell, unit] = shared[unit] + claimed


def adam(const float[::1] slopes, float[::1] momentum, float[::1] power, float[::1] steps,
         float momentum_share, float power_share):
    """Update Adam's two averages by these shares, and write the step that they call for."""
    cdef Py_ssize_t index
    cdef float slope
    for index in range(slopes.shape[0]):
        slope = slopes[index]
        # The tiny terms keep the averages of an unused weight from slow, subnormal numbers.
        momentum[index] += momentum_share * (slope + <float>1e-20 - momentum[index])
        power[index] += power_share * (slope * slope + <float>1e-20 - power[index])
        steps[index] = momentum[index] / (sqrtf(power[index]) + <float>1e-3)
