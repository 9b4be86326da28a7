from libc.stdint cimport uint64_t


cdef extern from "base/compiler.h" nogil:
    int lowest_bit(uint64_t bits) noexcept  # the index of the lowest 1; bits must not be 0
    int count_bits(uint64_t bits) noexcept
