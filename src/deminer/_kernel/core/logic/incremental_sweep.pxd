# `sweep.h` explains these.

from libc.stdint cimport int32_t, uint8_t


cdef extern from "logic/incremental_sweep.h" nogil:
    ctypedef struct IncrementalSweep:
        pass

    ctypedef struct SweepTotals:
        int mines, undecided

    bint can_sweep(int height, int width) noexcept
    void incremental_load(IncrementalSweep*, uint8_t* block, int size, int, int) noexcept
    bint incremental_knows_mine(const IncrementalSweep*, int row, int col) noexcept
    void incremental_learn(IncrementalSweep*, int row, int col, int number) noexcept
    int incremental_sweep(IncrementalSweep*, int32_t* cells, int height, int width) noexcept
    SweepTotals incremental_store(
        const IncrementalSweep*, uint8_t* block, int size, int, int
    ) noexcept
