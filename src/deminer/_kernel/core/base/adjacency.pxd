# Rings and stencils are explained in the header.

from libc.stdint cimport uint64_t, uint8_t


cdef extern from "base/adjacency.h" nogil:
    int ring_size(unsigned ring) noexcept
    uint64_t ring_to_stencil(unsigned ring) noexcept
    unsigned stencil_to_ring(uint64_t stencil) noexcept
    unsigned pack_flags(const uint8_t* flags) noexcept
    uint8_t flagged_ring(const uint8_t* flag, Py_ssize_t stride) noexcept
    uint8_t ring_sum(const uint8_t* value, Py_ssize_t stride) noexcept
