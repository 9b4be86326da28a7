"""Lays the networks' named arrays out for the search."""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from deminer._kernel.core.guessing.inputs cimport FIGURES, REALS, TAG_ROWS
from deminer._kernel.core.guessing.network cimport (
    EXCHANGES, HEAD_BLOCKS, HEAD_INPUTS, HEAD_UNITS, LARGEST_WEIGHT, PAIRED_UNITS, UNITS,
    PolicyNetwork, ValueNetwork, has_wide_vectors
)

from deminer.errors import InvalidInput


cdef class Weights:
    """With `plain`, the networks do without AVX2, and give the same answers."""

    def __cinit__(self, arrays, bint plain=False):
        self.memory = calloc(1, sizeof(Networks) + 64)
        if self.memory == NULL:
            raise MemoryError
        self.networks = <Networks*>((<size_t>self.memory + 63) & ~(<size_t>63))  # on a cache line
        self.networks.wide = has_wide_vectors() and not plain
        _load_value(&self.networks.value, arrays)
        _load_policy(&self.networks.policy, arrays)

    def __dealloc__(self):
        free(self.memory)


cdef _load_value(ValueNetwork* net, arrays):
    _copy(net.cells.tags, _find(arrays, "value.tags", "int16", TAG_ROWS, UNITS))
    _copy(net.cells.reals, _in_pairs(arrays, "value.reals", REALS))
    _copy(net.cell_bias, _find(arrays, "value.reals_bias", "int16", UNITS))
    for index in range(EXCHANGES):
        name = f"value.exchange{index}"
        _copy(net.exchange[index], _in_pairs(arrays, name, PAIRED_UNITS))
        _copy(net.exchange_bias[index], _find(arrays, f"{name}_bias", "int16", UNITS))
    head = _find(arrays, "value.head", "float32", HEAD_INPUTS, HEAD_UNITS)
    _copy(net.head, head.reshape(HEAD_INPUTS, HEAD_BLOCKS, UNITS).swapaxes(0, 1))
    _copy(net.head_bias, _find(arrays, "value.head_bias", "float32", HEAD_UNITS))
    _copy(net.tail, _find(arrays, "value.tail", "float32", HEAD_UNITS, UNITS))
    _copy(net.tail_bias, _find(arrays, "value.tail_bias", "float32", UNITS))
    _copy(net.last, _find(arrays, "value.last", "float32", UNITS))


cdef _load_policy(PolicyNetwork* net, arrays):
    _copy(net.cells.tags, _find(arrays, "policy.tags", "int16", TAG_ROWS, UNITS))
    _copy(net.cells.reals, _in_pairs(arrays, "policy.reals", REALS))
    _copy(net.context, _find(arrays, "policy.context", "float32", FIGURES, UNITS))
    _copy(net.context_bias, _find(arrays, "policy.reals_bias", "float32", UNITS))
    _copy(net.tail, _in_pairs(arrays, "policy.tail", UNITS))
    _copy(net.tail_bias, _find(arrays, "policy.tail_bias", "int16", UNITS))
    _copy(net.last, _find(arrays, "policy.last", "int16", UNITS))


def _find(arrays, name, kind, *shape):
    array = arrays.get(name)
    if array is None or array.dtype.name != kind or array.shape != shape:
        raise InvalidInput(f"these networks need {name}, as {kind} of shape {shape}")
    if not abs(array.astype(float)).max() < 1e5:
        raise InvalidInput(f"the networks' {name} must hold finite numbers of a usual size")
    return array.astype(kind)  # in this machine's order of bytes


cdef _in_pairs(arrays, name, int inputs):
    weights = _find(arrays, name, "int8", inputs, UNITS)
    if weights.min() < -<int>LARGEST_WEIGHT or weights.max() > LARGEST_WEIGHT:
        raise InvalidInput(f"the networks' {name} must lie within {<int>LARGEST_WEIGHT} of 0")
    return weights.reshape(-1, 2, UNITS).swapaxes(1, 2)


cdef _copy(void* target, array):
    cdef bytes data = array.tobytes()
    memcpy(target, <const char*>data, len(data))
