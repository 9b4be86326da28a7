# The value and policy networks: small and quantised, in the manner of NNUE, but applied to each
# selected cell with shared weights. `tools/fit/model.py` states them in floats, and trains them.
#
#   Feature transformer (each network has its own), on each cell, in integers:
#       9 embeddings + 22 dense features x weights -> 32 accumulators -> clipped ReLU
#
#   Value network, giving the chance to win:
#       message layer   on each cell: its 32 and its neighbours' sum -> 32, clipped ReLU, residual
#       pooling         sum and maximum over the cells -> 64
#       value head      with the 32 board features, in floats: 96 -> 128 -> 32 -> 1, ReLU, sigmoid
#
#   Policy network, giving what to add to each candidate's relative safety, in percent:
#       the 32 board features -> the feature transformer's bias
#       policy head     on each cell: 32 -> 32 -> 1, clipped ReLU
#
# Unlike NNUE's, the accumulators are not updated incrementally: opening one cell can change every
# cell's chance of a mine, and so all the features.

from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int8_t
from libc.string cimport memset

from deminer._kernel.core.base.workspace cimport Workspace, take
from deminer._kernel.core.guessing.inputs cimport (
    BOARD_FEATURES, DENSE_FEATURES, EMBEDDING_ROWS, CellFeatures
)


cdef extern from "guessing/network.h" nogil:
    enum:
        UNITS, PAIRED_UNITS, HEAD_INPUTS, HEAD_BLOCKS, HEAD_UNITS
        ACTIVATION_SCALE, WEIGHT_SCALE, LARGEST_WEIGHT, NEIGHBOUR_BITS, POOL_DIVISOR

    ctypedef int16_t Vector[UNITS]
    ctypedef int8_t WeightPair[UNITS][2]

    bint has_avx2() noexcept
    void affine_int8(bint, const WeightPair*, int, const void*, size_t, int, Vector*) noexcept
    void affine_float(const void*, const float*, const float*, int, float, float*) noexcept
    void accumulate_embeddings(const Vector*, const int16_t*, const void*, int, Vector*) noexcept
    void clipped_relu(const Vector*, int, int16_t, Vector*) noexcept
    void gather_neighbours(const Vector*, const void*, int, const int16_t*, void*, Vector*) noexcept
    void pack_activations(const Vector*, int, const int16_t*, void*, Vector*) noexcept
    void dot_each(const Vector*, int, const int16_t*, int32_t*) noexcept
    void pool_sum_and_max(const Vector*, int, float*) noexcept


cdef enum:
    INPUT_PAIRS = DENSE_FEATURES // 2  # An int8 layer takes its inputs two at a time.
    UNIT_PAIRS = UNITS // 2
    POLICY_OUTPUT_SCALE = 1024  # of the weights of the policy's output layer


cdef struct FeatureTransformer:
    Vector embedding[EMBEDDING_ROWS]
    WeightPair dense[INPUT_PAIRS]


cdef struct ValueNetwork:
    FeatureTransformer transformer
    Vector dense_bias
    WeightPair message[UNITS]
    Vector message_bias
    float hidden1[HEAD_BLOCKS][HEAD_INPUTS][UNITS]
    float hidden1_bias[HEAD_UNITS]
    float hidden2[HEAD_UNITS][UNITS]
    float hidden2_bias[UNITS]
    float output[UNITS]


cdef struct PolicyNetwork:
    FeatureTransformer transformer
    float board[BOARD_FEATURES][UNITS]
    float dense_bias[UNITS]
    WeightPair hidden[UNIT_PAIRS]
    Vector hidden_bias
    Vector output


cdef struct Networks:
    ValueNetwork value
    PolicyNetwork policy
    bint avx2  # whether the int8 layers run on AVX2, or in plain C


cdef struct NetworkScratch:  # the buffers of a forward pass, each with an item for each cell
    Vector* activations  # Item -1 is zeros.
    Vector* accumulators
    void* packed  # PAIRED_UNITS bytes: the input of an int8 layer
    int32_t* policy_outputs


cdef inline int take_scratch(NetworkScratch* scratch, Workspace* work, int cells) except -1 nogil:
    cdef size_t memory = <size_t>take(work, (3 * cells + 2) * sizeof(Vector))
    memory = (memory + 63) & ~(<size_t>63)  # No vector then straddles a cache line.
    scratch.activations = <Vector*>memset(<void*>memory, 0, sizeof(Vector)) + 1
    scratch.accumulators = scratch.activations + cells
    scratch.packed = scratch.accumulators + cells
    scratch.policy_outputs = <int32_t*>scratch.accumulators
    return 0


cdef inline void _transform(
    const FeatureTransformer* layer, const int16_t* bias, bint avx2, const CellFeatures* cells,
    int count, const NetworkScratch* scratch,
) noexcept nogil:
    cdef Vector* accumulators = scratch.accumulators
    cdef size_t stride = sizeof(CellFeatures)
    accumulate_embeddings(layer.embedding, bias, cells, count, accumulators)
    affine_int8(avx2, layer.dense, INPUT_PAIRS, cells.dense, stride, count, accumulators)
    clipped_relu(accumulators, count, 0, scratch.activations)


cdef inline double apply_value(
    const Networks* networks, const CellFeatures* cells, int count, const float* board,
    const NetworkScratch* scratch,
) noexcept nogil:
    """The chance to win."""
    cdef const ValueNetwork* net = &networks.value
    cdef Vector* activations = scratch.activations
    cdef Vector* sums = scratch.accumulators
    cdef float pooled[HEAD_INPUTS]
    cdef float hidden1[HEAD_UNITS]
    cdef float hidden2[UNITS]
    cdef float lanes[4]
    cdef int index, first
    _transform(&net.transformer, net.dense_bias, networks.avx2, cells, count, scratch)
    gather_neighbours(activations, cells, count, net.message_bias, scratch.packed, sums)
    affine_int8(networks.avx2, net.message, UNITS, scratch.packed, PAIRED_UNITS, count, sums)
    clipped_relu(sums, count, -1, activations)
    pool_sum_and_max(activations, count, pooled)

    for index in range(BOARD_FEATURES):
        pooled[PAIRED_UNITS + index] = board[index]
    for index in range(HEAD_BLOCKS):
        first = index * UNITS
        affine_float(
            net.hidden1[index], net.hidden1_bias + first, pooled, HEAD_INPUTS, 0, hidden1 + first
        )
    affine_float(net.hidden2, net.hidden2_bias, hidden1, HEAD_UNITS, 0, hidden2)
    lanes[:] = [0, 0, 0, 0]
    for index in range(UNITS):
        lanes[index & 3] += hidden2[index] * net.output[index]
    return sigmoid((lanes[0] + lanes[1]) + (lanes[2] + lanes[3]))


cdef inline void apply_policy(
    const Networks* networks, const CellFeatures* cells, int count, const float* board,
    const NetworkScratch* scratch,
) noexcept nogil:
    """Score every cell. `policy_output` then reads the scores from the scratch."""
    cdef const PolicyNetwork* net = &networks.policy
    cdef Vector* sums = scratch.accumulators
    cdef float unscaled[UNITS]
    cdef Vector bias
    cdef int index, scale = ACTIVATION_SCALE * WEIGHT_SCALE
    affine_float(net.board, net.dense_bias, board, BOARD_FEATURES, -INFINITY, unscaled)
    for index in range(UNITS):
        bias[index] = <int16_t>(min(max(unscaled[index], -15), 15) * scale)
    _transform(&net.transformer, bias, networks.avx2, cells, count, scratch)
    pack_activations(scratch.activations, count, net.hidden_bias, scratch.packed, sums)
    affine_int8(networks.avx2, net.hidden, UNIT_PAIRS, scratch.packed, PAIRED_UNITS, count, sums)
    clipped_relu(sums, count, 0, scratch.activations)
    dot_each(scratch.activations, count, net.output, scratch.policy_outputs)


cdef inline double policy_output(const NetworkScratch* scratch, int index) noexcept nogil:
    """What the policy adds to a candidate's relative safety, in percent."""
    return scratch.policy_outputs[index] * (1.0 / (ACTIVATION_SCALE * <int>POLICY_OUTPUT_SCALE))


cdef inline double sigmoid(double logit) noexcept nogil:
    """exp(x) is taken as (1 + x / 4096)^4096: a library's may round differently by machine."""
    cdef double odds_against = 1 - min(max(logit, -200.0), 200.0) / 4096
    cdef int _
    for _ in range(12):
        odds_against *= odds_against
    return 1 / (1 + odds_against)
