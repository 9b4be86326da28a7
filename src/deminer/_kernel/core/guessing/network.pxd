# Two small networks, fitted on self-play by tools/fit, whose `model.py` states them in floats.
#
# The value network estimates the chance to win. One layer is applied to each cell, and then each
# cell exchanges its outputs with its neighbours. These are pooled over the cells, and a head turns
# the pools and the board's figures into a logit.
# The policy network estimates how much each candidate falls short of the best, in percent.

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, int32_t
from libc.string cimport memset

from deminer._kernel.core.base.workspace cimport Workspace, take
from deminer._kernel.core.guessing.inputs cimport FIGURES, REALS, TAG_ROWS, Traits


cdef extern from "guessing/network.h" nogil:
    enum:
        UNITS, PAIRED_UNITS, HEAD_INPUTS, HEAD_BLOCKS, HEAD_UNITS, EXCHANGES
        OUTPUT_SCALE, WEIGHT_SCALE, LARGEST_WEIGHT, NEIGHBOUR_BITS, POOL_DIVISOR

    ctypedef int16_t Row[UNITS]
    ctypedef int8_t WeightPair[UNITS][2]

    bint has_wide_vectors() noexcept
    void multiply(bint, const WeightPair*, int, const void*, size_t, int, Row*) noexcept
    void add_tags(const Row*, const int16_t*, const Traits*, int, Row*) noexcept
    void activate(const Row*, int, int16_t, Row*) noexcept
    void pair_rows(const Row*, const Traits*, int, const int16_t*, void*, Row*) noexcept
    void narrow_rows(const Row*, int, const int16_t*, void*, Row*) noexcept
    void weigh_rows(const Row*, int, const int16_t*, int32_t*) noexcept
    void pool_rows(const Row*, int, float*) noexcept
    void apply_dense(const void*, const float*, const float*, int, float, float*) noexcept


cdef enum:
    REAL_PAIRS = REALS // 2
    UNIT_PAIRS = UNITS // 2
    CORRECTION_SCALE = 1024  # of the policy's last weights


cdef struct CellLayer:
    Row tags[TAG_ROWS]
    WeightPair reals[REAL_PAIRS]


cdef struct ValueNetwork:
    CellLayer cells
    Row cell_bias
    WeightPair exchange[EXCHANGES][UNITS]
    Row exchange_bias[EXCHANGES]
    float head[HEAD_BLOCKS][HEAD_INPUTS][UNITS]
    float head_bias[HEAD_UNITS]
    float tail[HEAD_UNITS][UNITS]
    float tail_bias[UNITS]
    float last[UNITS]


cdef struct PolicyNetwork:
    CellLayer cells
    float context[FIGURES][UNITS]  # The figures make the cell layer's bias.
    float context_bias[UNITS]
    WeightPair tail[UNIT_PAIRS]
    Row tail_bias
    Row last


cdef struct Networks:
    ValueNetwork value
    PolicyNetwork policy
    bint wide  # whether to use AVX2


cdef struct Activity:  # scratch, with an item for each cell
    Row* rows  # Before them lies a row of zeros.
    Row* sums
    void* paired  # PAIRED_UNITS bytes
    int32_t* corrections


cdef inline int take_activity(Activity* activity, Workspace* work, int cells) except -1 nogil:
    cdef size_t memory = <size_t>take(work, (3 * cells + 2) * sizeof(Row))
    # No row then straddles a cache line.
    activity.rows = <Row*>memset(<void*>((memory + 63) & ~(<size_t>63)), 0, sizeof(Row)) + 1
    activity.sums = activity.rows + cells
    activity.paired = activity.sums + cells
    activity.corrections = <int32_t*>activity.sums
    return 0


cdef inline void _apply_cells(
    const CellLayer* layer, const int16_t* bias, bint wide, const Traits* traits, int count,
    const Activity* activity,
) noexcept nogil:
    add_tags(layer.tags, bias, traits, count, activity.sums)
    multiply(wide, layer.reals, REAL_PAIRS, traits.reals, sizeof(Traits), count, activity.sums)
    activate(activity.sums, count, 0, activity.rows)


cdef inline double win_chance(
    const Networks* networks, const Traits* traits, int count, const float* figures,
    const Activity* activity,
) noexcept nogil:
    cdef const ValueNetwork* net = &networks.value
    cdef float inputs[HEAD_INPUTS]
    cdef float head[HEAD_UNITS]
    cdef float tail[UNITS]
    cdef float sums[4]
    cdef int index
    _apply_cells(&net.cells, net.cell_bias, networks.wide, traits, count, activity)
    for index in range(EXCHANGES):
        pair_rows(
            activity.rows, traits, count, net.exchange_bias[index], activity.paired, activity.sums
        )
        multiply(
            networks.wide, net.exchange[index], UNITS, activity.paired, PAIRED_UNITS, count,
            activity.sums,
        )
        activate(activity.sums, count, -1, activity.rows)
    pool_rows(activity.rows, count, inputs)

    for index in range(FIGURES):
        inputs[PAIRED_UNITS + index] = figures[index]
    for index in range(HEAD_BLOCKS):
        apply_dense(
            net.head[index], net.head_bias + index * UNITS, inputs, HEAD_INPUTS, 0,
            head + index * UNITS,
        )
    apply_dense(net.tail, net.tail_bias, head, HEAD_UNITS, 0, tail)
    sums[:] = [0, 0, 0, 0]
    for index in range(UNITS):
        sums[index & 3] += tail[index] * net.last[index]
    return logistic((sums[0] + sums[1]) + (sums[2] + sums[3]))


cdef inline void apply_policy(
    const Networks* networks, const Traits* traits, int count, const float* figures,
    const Activity* activity,
) noexcept nogil:
    """Work out what `correction` returns."""
    cdef const PolicyNetwork* net = &networks.policy
    cdef float context[UNITS]
    cdef Row bias
    cdef int index
    apply_dense(net.context, net.context_bias, figures, FIGURES, -INFINITY, context)
    for index in range(UNITS):
        bias[index] = <int16_t>(min(max(context[index], -15), 15) * (OUTPUT_SCALE * WEIGHT_SCALE))
    _apply_cells(&net.cells, bias, networks.wide, traits, count, activity)
    narrow_rows(activity.rows, count, net.tail_bias, activity.paired, activity.sums)
    multiply(
        networks.wide, net.tail, UNIT_PAIRS, activity.paired, PAIRED_UNITS, count, activity.sums
    )
    activate(activity.sums, count, 0, activity.rows)
    weigh_rows(activity.rows, count, net.last, activity.corrections)


cdef inline double correction(const Activity* activity, int index) noexcept nogil:
    """What the policy adds to a candidate's relative safety, in percent."""
    return activity.corrections[index] * (1.0 / (OUTPUT_SCALE * <int>CORRECTION_SCALE))


cdef inline double logistic(double logit) noexcept nogil:
    """By squaring, since a library's exp may round differently from machine to machine."""
    cdef double odds_against = 1 - min(max(logit, -200.0), 200.0) / 4096
    cdef int _
    for _ in range(12):
        odds_against *= odds_against
    return 1 / (1 + odds_against)
