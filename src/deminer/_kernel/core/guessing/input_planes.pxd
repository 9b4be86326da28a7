# The input planes, from which features are read. The header says what each holds.

from libc.stdint cimport uint16_t, uint8_t


cdef extern from "guessing/input_planes.h" nogil:
    enum:
        INTERIOR "KIND_INTERIOR"
        FRONTIER "KIND_FRONTIER"
        CERTAIN, PLANE_SLACK

    ctypedef struct InputPlanes:
        Py_ssize_t stride, first, last
        uint16_t* risk
        uint16_t* wall
        uint16_t* place
        uint16_t* clue_cells
        uint8_t* kind
        uint8_t* uncertain_code
        uint8_t* clear_code
        uint8_t* around
        uint8_t* tight_code
        uint8_t* selected
        uint8_t* deep
        uint8_t* in_region
