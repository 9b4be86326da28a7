"""Describes each safe move, and scores it."""

from libc.string cimport memcpy, memset

from deminer._kernel.core.efficiency.outlook cimport (
    BARE_MINE, NUMBER, SAFE_AROUND, SAFE_CELL, UNPROVED, UNPROVED_AROUND, plane
)


cdef bint is_candidate(Outlook outlook, Py_ssize_t cell) noexcept nogil:
    return outlook.kinds[cell] == SAFE_CELL or (
        plane(outlook, SAFE_AROUND)[cell] > 1
        and outlook.kinds[cell] == NUMBER
        and plane(outlook, UNPROVED_AROUND)[cell] == 0
    )


cdef Py_ssize_t best_candidate(Outlook outlook, const Ranker* ranker) noexcept nogil:
    cdef float score, best_score = 0
    cdef Py_ssize_t cell, best = 0
    for cell in range(outlook.size):
        if is_candidate(outlook, cell):
            score = score_of(outlook, ranker, cell)
            if not best or score > best_score:
                best, best_score = cell, score
    return best


cdef float score_of(Outlook outlook, const Ranker* ranker, Py_ssize_t cell) noexcept nogil:
    cdef float inputs[FEATURES + MESSAGE_UNITS]
    cdef float first[FIRST_UNITS]
    cdef float second[SECOND_UNITS]
    cdef float score = 0
    cdef int unit
    write_features(outlook, cell, inputs)
    _sum_messages(outlook, ranker, cell, inputs, inputs + <int>FEATURES)
    _affine(&ranker.first[0][0], inputs, FEATURES + MESSAGE_UNITS, first, FIRST_UNITS)
    for unit in range(FIRST_UNITS):
        first[unit] = max(first[unit], 0)
    _affine(&ranker.second[0][0], first, FIRST_UNITS, second, SECOND_UNITS)
    for unit in range(SECOND_UNITS):
        score += <float>max(second[unit], 0) * ranker.output[unit]
    return score


cdef void write_planes(Outlook outlook, Py_ssize_t cell, float* values) noexcept nogil:
    cdef int index
    for index in range(PLANES):
        values[index] = plane(outlook, index)[cell]


cdef void write_features(Outlook outlook, Py_ssize_t cell, float* features) noexcept nogil:
    cdef float* whole = features + <int>PLANES
    cdef float* sums = features + <int>OWN_FEATURES
    cdef float* maxima = sums + <int>PLANES
    cdef float* mines = maxima + <int>PLANES
    cdef float values[PLANES]
    cdef Py_ssize_t step, index
    write_planes(outlook, cell, features)
    whole[0] = outlook.kinds[cell] == NUMBER
    whole[1] = <float>min(outlook.density, 0.5)
    whole[2] = <float>(16.0 / (16 + outlook.unproved_count))
    whole[3] = <float>(4.0 / (4 + outlook.safe_count))
    memset(sums, 0, (FEATURES - OWN_FEATURES) * sizeof(float))
    for step in outlook.offsets:
        if outlook.kinds[cell + step] == SAFE_CELL:
            write_planes(outlook, cell + step, values)
            for index in range(PLANES):
                sums[index] += values[index]
                maxima[index] = max(maxima[index], values[index])
        elif outlook.kinds[cell + step] == BARE_MINE:
            for index in range(MINE_PLANES):
                mines[index] += plane(outlook, index)[cell + step]


cdef inline void _sum_messages(
    Outlook outlook, const Ranker* ranker, Py_ssize_t cell, const float* features, float* total
) noexcept nogil:
    cdef float values[PLANES]
    cdef float own[MESSAGE_UNITS]
    cdef float sent[MESSAGE_UNITS]
    cdef Py_ssize_t step
    cdef int sender, unit
    _affine(&ranker.receiver[0][0], features, OWN_FEATURES, own, MESSAGE_UNITS)
    memset(total, 0, sizeof(own))
    for step in outlook.offsets:
        sender = outlook.kinds[cell + step] - UNPROVED
        if 0 <= sender < SENDERS:
            write_planes(outlook, cell + step, values)
            _affine(&ranker.senders[sender][0][0], values, PLANES, sent, MESSAGE_UNITS)
            for unit in range(MESSAGE_UNITS):
                total[unit] += <float>max(sent[unit] + own[unit], 0)


cdef inline void _affine(
    const float* weights, const float* inputs, Py_ssize_t count, float* out, Py_ssize_t units
) noexcept nogil:
    """Each unit adds its inputs in order, so vectors do not change the sum."""
    cdef Py_ssize_t index, unit
    memcpy(out, weights + count * units, units * sizeof(float))
    for index in range(count):
        for unit in range(units):
            out[unit] += inputs[index] * weights[index * units + unit]
