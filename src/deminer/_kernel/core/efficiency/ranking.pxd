# Ranks the safe moves of a position with a small network, which `tools/efficiency` fits.
#
# A candidate is a cell: a safe one, to open, or a number to chord once its mines have flags. The
# number must have only proved neighbours, two or more of them safe.
#
#   own features    the outlook's planes on the cell, and four numbers on the whole
#   pooled          the planes' sum and maximum over the safe neighbours, and the sum of the first
#                   MINE_PLANES over the bare mines
#   messages        from each covered neighbour with no flag: its planes, by weights for its kind,
#                   and the own features -> MESSAGE_UNITS, ReLU; summed
#   score           all three -> FIRST_UNITS -> SECOND_UNITS -> 1, ReLU

from deminer._kernel.core.efficiency.outlook cimport PLANES, Outlook


cdef enum:
    OWN_FEATURES = PLANES + 4
    MINE_PLANES = 8
    FEATURES = OWN_FEATURES + 2 * PLANES + MINE_PLANES
    SENDERS = 3  # the kinds of cell from UNPROVED to BARE_MINE
    MESSAGE_UNITS = 24
    FIRST_UNITS = 48
    SECOND_UNITS = 24


cdef struct Ranker:  # The last row of a layer is its bias.
    float senders[SENDERS][PLANES + 1][MESSAGE_UNITS]
    float receiver[OWN_FEATURES + 1][MESSAGE_UNITS]
    float first[FEATURES + MESSAGE_UNITS + 1][FIRST_UNITS]
    float second[FIRST_UNITS + 1][SECOND_UNITS]
    float output[SECOND_UNITS]


# The outlook must have been surveyed. Of equal candidates, the first in reading order is best.
cdef bint is_candidate(Outlook outlook, Py_ssize_t cell) noexcept nogil
cdef float score_of(Outlook outlook, const Ranker* ranker, Py_ssize_t cell) noexcept nogil
cdef Py_ssize_t best_candidate(Outlook outlook, const Ranker* ranker) noexcept nogil

# What the network reads: the own and the pooled features, and a neighbour's planes.
cdef void write_features(Outlook outlook, Py_ssize_t cell, float* features) noexcept nogil
cdef void write_planes(Outlook outlook, Py_ssize_t cell, float* values) noexcept nogil
