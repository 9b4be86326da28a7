# `scout.h` explains these.

from libc.stdint cimport int32_t, uint8_t


cdef extern from "logic/scout.h" nogil:
    ctypedef struct Scout:
        pass

    ctypedef struct Findings:
        int mines, undecided

    bint can_sweep(int height, int width) noexcept
    void scout_set_out(Scout*, uint8_t* block, int size, int height, int width) noexcept
    bint scout_knows_mine(const Scout*, int row, int col) noexcept
    void scout_learn(Scout*, int row, int col, int number) noexcept
    int scout_sweep(Scout*, int32_t* cells, int height, int width) noexcept
    Findings scout_return(const Scout*, uint8_t* block, int size, int height, int width) noexcept
