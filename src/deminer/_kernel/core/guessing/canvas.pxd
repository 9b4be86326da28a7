# A position painted on planes of cells. The header says what each plane holds.

from libc.stdint cimport uint8_t, uint16_t, uint64_t


cdef extern from "guessing/canvas.h" nogil:
    enum:
        INTERIOR "KIND_INTERIOR"
        FRONTIER "KIND_FRONTIER"
        CERTAIN, PLANE_SLACK

    ctypedef struct Canvas:
        Py_ssize_t stride, first, last
        uint16_t* risk
        uint16_t* wall
        uint16_t* place
        uint16_t* clue_cells
        uint8_t* kind
        uint8_t* unsure_code
        uint8_t* clear_code
        uint8_t* unsure
        uint8_t* tight_code
        uint8_t* wanted
        uint8_t* deep
        uint8_t* land

    void paint_ground(const Canvas*, const uint8_t* state, uint8_t interior_kind, uint16_t) noexcept
    void count_kinds(const Canvas*, int* edges, int* corners) noexcept
    unsigned nonzero_bytes(const uint8_t* sixteen) noexcept
    uint64_t nonzero_among_64(const uint8_t* bytes, Py_ssize_t count) noexcept
