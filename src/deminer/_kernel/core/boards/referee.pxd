# The game that a solver plays against. The header says what each member holds.

from libc.stdint cimport int8_t, uint8_t

from deminer._kernel.core.logic.knowledge cimport HIDDEN
from deminer._kernel.core.simd.dispatch cimport simd


cdef extern from "boards/referee.h" nogil:
    enum:
        MINED, SHOWN

    ctypedef struct Referee:
        int height, width, stride, size
        uint8_t* mines
        uint8_t* numbers
        int safe_left


cdef inline int deal(Referee* referee, const uint8_t* mask) noexcept nogil:
    """Start a game on a mask in rows. Returns its number of mines."""
    return simd.deal_board(referee, mask)


cdef inline void skip_to(Referee* referee, const int8_t* cells) noexcept nogil:
    """Take the open cells of a position, in rows, as opened in a game that was just dealt."""
    cdef Py_ssize_t width = referee.width, row, col
    cdef uint8_t* numbers
    cdef int opened = 0
    for row in range(referee.height):
        numbers = referee.numbers + (row + 2) * referee.stride + 2
        for col in range(width):
            numbers[col] += SHOWN * (cells[row * width + col] >= 0)
            opened += cells[row * width + col] >= 0
    referee.safe_left -= opened


cdef inline int reveal(Referee* referee, int cell) noexcept nogil:
    """Open a cell, and return its number: MINED or more if it is a mine, or was open already."""
    cdef int number = referee.numbers[cell]
    referee.numbers[cell] = number | SHOWN
    referee.safe_left -= number < MINED
    return number


cdef inline bint is_won(const Referee* referee) noexcept nogil:
    return referee.safe_left == 0


cdef inline void write_position(const Referee* referee, int8_t* cells) noexcept nogil:
    """Write what the player sees, in rows."""
    cdef Py_ssize_t width = referee.width, row, col
    cdef const uint8_t* numbers
    for row in range(referee.height):
        numbers = referee.numbers + (row + 2) * referee.stride + 2
        for col in range(width):
            cells[row * width + col] = numbers[col] - SHOWN if numbers[col] >= SHOWN else HIDDEN
