"""The neighbour count, and one click on a LeetCode board.

The click is a breadth-first search whose queue holds words of 64 cells of a row, one bit a cell.
It reads the whole board, floods the bits, and only then writes, so that a bad letter, Ctrl-C or
a lack of memory leaves the board as it was.
"""

from cpython.buffer cimport (
    PyBUF_ND, PyBUF_STRIDES, PyBUF_WRITABLE, PyBuffer_IsContiguous, PyBuffer_Release,
    PyObject_GetBuffer
)
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from libc.stdint cimport int32_t, uint64_t, uint8_t

from deminer._kernel.core.base.interrupt cimport Poller, check_interrupt
from deminer._kernel.core.base.queue cimport Queue, queue_over, queue_pop, queue_push
from deminer._kernel.core.simd.dispatch cimport simd

import numpy as np

from deminer._kernel import checks


cdef extern from "boards/runs.h" nogil:
    uint64_t whole_runs(uint64_t seeds, uint64_t allowed, int bits) noexcept


cdef enum:
    WORD = 64
    SMALL = 1 << 14  # cells that are counted in less time than it takes to give up the GIL


# Looked up once, since the calls around a small board take longer than its count.
cdef object ARRAY = np.ndarray, EMPTY = np.empty
cdef object BOOL = np.dtype(np.bool_), BYTE = np.dtype(np.uint8), SIGNED = np.dtype(np.int8)
cdef Py_ssize_t MOST_CELLS = checks.MAX_BOARD_CELLS


cpdef bint has_mask_form(mask) except -1:
    """Whether it is an array of bytes with the shape of a mask, or a stack, within the limit."""
    if type(mask) is not ARRAY:
        return False
    dtype = mask.dtype
    if not (dtype is BOOL or dtype is BYTE or dtype in (BOOL, BYTE, SIGNED)):
        return False
    return 2 <= <int>mask.ndim <= 3 and 0 < <Py_ssize_t>mask.size <= MOST_CELLS


def count_as_given(mask):
    """The counts of a mask, or a stack, that is valid and needs no converting. Else None."""
    if not has_mask_form(mask):
        return None
    counts = EMPTY(mask.shape, BYTE)
    return counts if count_neighbours(mask, counts) else None


cpdef bint count_neighbours(mask, out) except -1:
    """Fill `out` from a mask, or a stack, of one-byte items.

    False, with `out` undefined, unless the mask is C-contiguous and holds only 0 and 1.
    """
    # Plain buffers, because two typed memoryviews take longer to make than expert does to count.
    cdef Py_buffer source, target
    cdef Py_ssize_t height, width
    PyObject_GetBuffer(mask, &source, PyBUF_STRIDES)
    try:
        if source.ndim < 2 or source.itemsize != 1 or not PyBuffer_IsContiguous(&source, b"C"):
            return False
        height, width = source.shape[source.ndim - 2], source.shape[source.ndim - 1]
        PyObject_GetBuffer(out, &target, PyBUF_ND | PyBUF_WRITABLE)
        try:
            if target.len != source.len:
                raise ValueError("the mask and its counts differ in size")
            if 0 < source.len == height * width <= SMALL:
                return simd.count_neighbours(
                    <uint8_t*>source.buf, <uint8_t*>target.buf, height, width
                )
            with nogil:
                valid = count_stack(
                    <uint8_t*>source.buf, <uint8_t*>target.buf, source.len, height, width
                )
            return valid == 1
        finally:
            PyBuffer_Release(&target)
    finally:
        PyBuffer_Release(&source)


cdef int count_stack(
    const uint8_t* masks, uint8_t* out, Py_ssize_t total, Py_ssize_t height, Py_ssize_t width
) except -1 nogil:
    cdef Poller poller = Poller(0)
    cdef Py_ssize_t size = height * width, board = 0
    while board < total:
        if not simd.count_neighbours(masks + board, out + board, height, width):
            return False
        check_interrupt(&poller, 4 + height + size // 16)
        board += size
    return True


# Planes of one bit a cell. Empty words lie around the board, so each of its words has eight
# neighbours.
ctypedef struct WordGrid:
    uint64_t* mines
    uint64_t* covered  # E
    uint64_t* blank  # covered, with no mine around
    uint64_t* dry  # blank, and not flooded yet
    uint64_t* touched  # clicked, or beside a flooded cell
    Py_ssize_t pitch  # words from one row to the next
    Py_ssize_t size  # of a plane
    int32_t* slots  # the queue's
    uint8_t* spare_row  # NULL if the letters of a row lie side by side


def update_board(uint8_t[:, :] board, Py_ssize_t row, Py_ssize_t col):
    """Click a cell, in place. False, with nothing changed, if some byte is no cell's letter."""
    # Rows should be long enough to fill their words, and then lie along the memory.
    if (
        board.shape[0] > board.shape[1] if min(board.shape[0], board.shape[1]) < WORD
        else abs(board.strides[0]) < abs(board.strides[1])
    ):
        board, row, col = board.T, col, row

    cdef WordGrid bits
    cdef Py_ssize_t spare = 0 if board.strides[1] == 1 else board.shape[1]
    bits.pitch = (board.shape[1] + WORD - 1) // WORD + 1
    bits.size = (board.shape[0] + 2) * bits.pitch + 1
    bits.mines = <uint64_t*>PyMem_Calloc(5 * bits.size, sizeof(uint64_t))
    bits.slots = <int32_t*>PyMem_Malloc(bits.size * sizeof(int32_t) + spare)
    try:
        if bits.mines == NULL or bits.slots == NULL:
            raise MemoryError
        bits.covered = bits.mines + bits.size
        bits.blank = bits.covered + bits.size
        bits.dry = bits.blank + bits.size
        bits.touched = bits.dry + bits.size
        bits.spare_row = <uint8_t*>(bits.slots + bits.size) if spare else NULL
        with nogil:
            valid = click(bits, board, row, col)
        return valid == 1
    finally:
        PyMem_Free(bits.mines)
        PyMem_Free(bits.slots)


# The grid goes by value: a word stored in a plane could otherwise be any of its members, and the
# compiler would load them all again.
cdef int click(WordGrid bits, uint8_t[:, :] board, Py_ssize_t row, Py_ssize_t col) except -1 nogil:
    if not read_board(bits, board):
        return False
    if board[row, col] == c"M":
        board[row, col] = c"X"
    elif board[row, col] == c"E":
        find_blanks(bits)
        flood(bits, first_word(bits, row) + col // WORD, <uint64_t>1 << (col % WORD))
        write_board(bits, board)
    return True


cdef inline Py_ssize_t first_word(WordGrid bits, Py_ssize_t row) noexcept nogil:
    return (row + 1) * bits.pitch + 1


cdef int read_board(WordGrid bits, uint8_t[:, :] board) except -1 nogil:
    cdef Poller poller = Poller(0)
    cdef Py_ssize_t row, first, width = board.shape[1]
    cdef const uint8_t* letters
    for row in range(board.shape[0]):
        first = first_word(bits, row)
        letters = side_by_side(&board[row, 0], board.strides[1], width, bits.spare_row)
        if not simd.read_letters(letters, width, bits.mines + first, bits.covered + first):
            return False
        check_interrupt(&poller, 8 * bits.pitch)
    return True


cdef void write_board(WordGrid bits, uint8_t[:, :] board) noexcept nogil:
    cdef Py_ssize_t row, first, index, width = board.shape[1], stride = board.strides[1]
    cdef uint64_t any_opened
    cdef uint8_t* start
    cdef uint8_t* letters
    for row in range(board.shape[0]):
        first, any_opened = first_word(bits, row), 0
        for index in range(first, first + bits.pitch - 1):
            bits.touched[index] &= bits.covered[index]
            any_opened |= bits.touched[index]
        if not any_opened:
            continue
        start = &board[row, 0]
        letters = side_by_side(start, stride, width, bits.spare_row)
        simd.write_letters(letters, width, bits.touched + first, bits.mines + first, bits.pitch)
        if letters != start:
            for index in range(width):
                start[index * stride] = letters[index]


cdef inline uint8_t* side_by_side(
    uint8_t* start, Py_ssize_t stride, Py_ssize_t width, uint8_t* spare_row
) noexcept nogil:
    """A row's letters: in place if they can be, or else in the spare row."""
    cdef Py_ssize_t col
    if spare_row == NULL:
        return start
    for col in range(width):
        spare_row[col] = start[col * stride]
    return spare_row


cdef inline uint64_t in_column(const uint64_t* word, Py_ssize_t pitch) noexcept nogil:
    return word[-pitch] | word[0] | word[pitch]


cdef void find_blanks(WordGrid bits) noexcept nogil:
    cdef Py_ssize_t index, pitch = bits.pitch
    cdef uint64_t before = 0, here = in_column(bits.mines + pitch + 1, pitch), after, near
    for index in range(pitch + 1, bits.size - pitch - 1):
        after = in_column(bits.mines + index + 1, pitch)
        near = widened(here) | before >> 63 | after << 63
        bits.blank[index] = bits.dry[index] = bits.covered[index] & ~near
        before, here = here, after


cdef int flood(WordGrid bits, Py_ssize_t index, uint64_t clicked) except -1 nogil:
    cdef Queue queue = queue_over(bits.slots, <int32_t>bits.size)
    cdef Poller poller = Poller(0)
    cdef uint64_t runs
    touch(bits, &queue, index, clicked)
    while queue.count:
        index = queue_pop(&queue)
        runs = whole_runs(bits.touched[index] & bits.dry[index], bits.dry[index], WORD)
        bits.dry[index] &= ~runs
        bits.touched[index] |= widened(runs)
        touch_from_side(bits, &queue, index - 1, runs << 63)
        touch_from_side(bits, &queue, index + 1, runs >> 63)
        touch(bits, &queue, index - bits.pitch, widened(runs))
        touch(bits, &queue, index + bits.pitch, widened(runs))
        check_interrupt(&poller, 8)
    return 0


cdef inline uint64_t widened(uint64_t cells) noexcept nogil:
    return cells << 1 | cells | cells >> 1


cdef inline void touch_from_side(
    WordGrid bits, Queue* queue, Py_ssize_t index, uint64_t cell
) noexcept nogil:
    """Touch a cell, and those above and below it. A blank will touch them itself."""
    touch(bits, queue, index, cell)
    if cell & ~bits.blank[index]:
        touch(bits, queue, index - bits.pitch, cell)
        touch(bits, queue, index + bits.pitch, cell)


cdef inline void touch(
    WordGrid bits, Queue* queue, Py_ssize_t index, uint64_t cells
) noexcept nogil:
    # A word is in the queue exactly while it has a touched dry cell, so it never enters twice.
    if cells & bits.dry[index] and not bits.touched[index] & bits.dry[index]:
        queue_push(queue, <int32_t>index)
    bits.touched[index] |= cells
