# Lists every layout of a small census, as a table of what each cell would show.

from libc.stdint cimport int32_t, uint8_t

from deminer._kernel.core.counting.count cimport Census
from deminer._kernel.core.logic.knowledge cimport Knowledge
from deminer._kernel.core.base.workspace cimport Workspace


cdef enum:
    MOST_COLUMNS = 512
    COLUMN_BLOCK = 16  # rows are padded to whole vectors


cdef struct Table:
    int row_count, column_count, row_size
    int32_t* cells  # by column
    uint8_t* rows  # one for each layout: 0 on a mine, else 1 + the undecided mines beside the cell


# The census must be exact and current, with `count` layouts. If it is of the `whole` board, its
# interior and the SAFE cells get columns too. False if there would be too many columns.
cdef int list_layouts(
    Knowledge* known, Workspace* work, const Census* census, bint whole, int count, Table* table
) except -1 nogil
