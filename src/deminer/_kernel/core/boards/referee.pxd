# The game that a solver plays against. It alone sees the board, and it alone says won or lost.
#
# It is like a Field without floods or flags, on the grid of a Knowledge. A solver opens the
# neighbours of a 0 by its own logic, so those proofs are checked too.

from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memcpy

from deminer._kernel.core.base.adjacency cimport ring_sum
from deminer._kernel.core.logic.knowledge cimport HIDDEN


cdef enum:  # what is added to a cell's number
    MINED = 16
    SHOWN = 32


cdef struct Referee:
    int height, width, stride, size  # those of the Knowledge
    uint8_t* mines  # 1 on each, and 0 on the border
    uint8_t* numbers  # each cell's, plus MINED and SHOWN
    int safe_left  # safe cells still covered


cdef inline int deal(Referee* referee, const uint8_t* mask) noexcept nogil:
    """Start a game on a mask in rows. Returns its number of mines."""
    cdef Py_ssize_t width = referee.width, stride = referee.stride, size = referee.size, cell
    cdef uint8_t* mines = referee.mines
    cdef uint8_t* numbers = referee.numbers
    cdef int row, count = 0
    for row in range(referee.height):
        memcpy(mines + (row + 2) * stride + 2, mask + row * width, width)
    for cell in range(stride + 1, size - stride - 1):
        numbers[cell] = ring_sum(mines + cell, stride) + MINED * mines[cell]
    for cell in range(size):
        count += mines[cell]
    referee.safe_left = referee.height * referee.width - count
    return count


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
