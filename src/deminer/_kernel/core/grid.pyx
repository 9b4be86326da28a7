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
from libc.string cimport memset

from deminer._kernel.core.base.interrupt cimport Poller, check_interrupt
from deminer._kernel.core.base.queue cimport Queue, queue_over, queue_pop, queue_push
from deminer._kernel.core.boards.neighbours cimport count_all

import numpy as np

from deminer._kernel import checks


cdef extern from "boards/letters.h" nogil:
    bint read_letters(const uint8_t* letters, uint64_t* mines, uint64_t* covered) noexcept
    void write_letters(uint8_t* letters, uint64_t opened, const uint64_t* digits) noexcept


cdef enum:
    WORD = 64
    SMALL = 1 << 14  # cells that are counted in less time than it takes to give up the GIL


# Looked up once, since the calls around a small board take longer than its count.
cdef object ARRAY = np.ndarray, EMPTY = np.empty
cdef object BOOL = np.dtype(np.bool_), BYTE = np.dtype(np.uint8), SIGNED = np.dtype(np.int8)
cdef Py_ssize_t MOST_CELLS = checks.MAX_BOARD_CELLS


def count_as_given(mask):
    """The counts of a mask, or a stack, that is valid and needs no converting. Else None."""
    if type(mask) is not ARRAY:
        return None
    dtype = mask.dtype
    if not (dtype is BOOL or dtype is BYTE or dtype in (BOOL, BYTE, SIGNED)):
        return None
    cdef tuple shape = mask.shape
    if not 2 <= len(shape) <= 3 or not 0 < <Py_ssize_t>mask.size <= MOST_CELLS:
        return None
    counts = EMPTY(shape, BYTE)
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
                return count_all(<uint8_t*>source.buf, <uint8_t*>target.buf, height, width)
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
        if not count_all(masks + board, out + board, height, width):
            return False
        check_interrupt(&poller, 4 + height + size // 16)
        board += size
    return True


ctypedef struct CellWord:  # 64 cells of a row
    uint64_t mines
    uint64_t covered  # E
    uint64_t blank  # covered, with no mine around, and not flooded yet
    uint64_t touched  # clicked, or beside a flooded cell


# Empty words lie around the board, so that every word of it has eight neighbours.
ctypedef struct WordGrid:
    CellWord* words
    Py_ssize_t pitch  # words from one row to the next
    Queue queue
    Poller poller


def update_board(uint8_t[:, :] board, Py_ssize_t row, Py_ssize_t col):
    """Click a cell, in place. False, with nothing changed, if some byte is no cell's letter."""
    # Rows should be long enough to fill their words, and then lie along the memory.
    if (
        board.shape[0] > board.shape[1] if min(board.shape[0], board.shape[1]) < WORD
        else abs(board.strides[0]) < abs(board.strides[1])
    ):
        board, row, col = board.T, col, row

    cdef WordGrid bits
    bits.pitch = (board.shape[1] + WORD - 1) // WORD + 1
    bits.poller.work = 0
    cdef Py_ssize_t size = (board.shape[0] + 2) * bits.pitch + 1
    bits.words = <CellWord*>PyMem_Calloc(size, sizeof(CellWord))
    bits.queue = queue_over(<int32_t*>PyMem_Malloc(size * sizeof(int32_t)), <int32_t>size)
    try:
        if bits.words == NULL or bits.queue.slots == NULL:
            raise MemoryError
        with nogil:
            valid = click(&bits, board, row, col)
        return valid == 1
    finally:
        PyMem_Free(bits.words)
        PyMem_Free(bits.queue.slots)


cdef int click(WordGrid* bits, uint8_t[:, :] board, Py_ssize_t row, Py_ssize_t col) except -1 nogil:
    if not read_board(bits, board):
        return False
    if board[row, col] == c"M":
        board[row, col] = c"X"
    elif board[row, col] == c"E":
        find_blanks(bits, board.shape[0])
        touch(bits, word_index(bits, row, col), <uint64_t>1 << (col % WORD))
        flood(bits)
        write_board(bits, board)
    return True


cdef inline Py_ssize_t word_index(WordGrid* bits, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return (row + 1) * bits.pitch + col // WORD + 1


cdef int read_board(WordGrid* bits, uint8_t[:, :] board) except -1 nogil:
    cdef uint8_t spare[WORD]
    cdef Py_ssize_t row, col
    cdef CellWord* word
    for row in range(board.shape[0]):
        for col in range(0, board.shape[1], 64):
            word = bits.words + word_index(bits, row, col)
            if not read_letters(
                side_by_side(&board[row, col], board.strides[1], board.shape[1] - col, spare),
                &word.mines,
                &word.covered,
            ):
                return False
            check_interrupt(&bits.poller, 8)
    return True


cdef void write_board(WordGrid* bits, uint8_t[:, :] board) noexcept nogil:
    cdef uint8_t spare[WORD]
    cdef uint64_t digits[4]
    cdef Py_ssize_t row, col, k
    cdef uint8_t* letters
    cdef CellWord* word
    for row in range(board.shape[0]):
        for col in range(0, board.shape[1], 64):
            word = bits.words + word_index(bits, row, col)
            if not word.touched & word.covered:
                continue
            count_around(word, bits.pitch, digits)
            letters = side_by_side(&board[row, col], board.strides[1], board.shape[1] - col, spare)
            write_letters(letters, word.touched & word.covered, digits)
            if letters == spare:
                for k in range(min(WORD, board.shape[1] - col)):
                    board[row, col + k] = spare[k]


cdef inline uint8_t* side_by_side(
    uint8_t* first, Py_ssize_t stride, Py_ssize_t left, uint8_t* spare
) noexcept nogil:
    """A word's letters: in place if they can be, or else in `spare`, padded with open cells."""
    cdef Py_ssize_t k
    if stride == 1 and left >= WORD:
        return first
    memset(spare, c"B", WORD)
    for k in range(min(WORD, left)):
        spare[k] = first[k * stride]
    return spare


cdef inline uint64_t mines_to_left(const CellWord* word) noexcept nogil:
    return word.mines << 1 | (word - 1).mines >> 63


cdef inline uint64_t mines_to_right(const CellWord* word) noexcept nogil:
    return word.mines >> 1 | (word + 1).mines << 63


cdef inline uint64_t mines_near(const CellWord* word) noexcept nogil:
    return mines_to_left(word) | word.mines | mines_to_right(word)


cdef void find_blanks(WordGrid* bits, Py_ssize_t height) noexcept nogil:
    cdef Py_ssize_t index, pitch = bits.pitch
    cdef CellWord* word
    for index in range(pitch + 1, (height + 1) * pitch):
        word = bits.words + index
        word.blank = word.covered & ~(
            mines_near(word - pitch) | mines_near(word) | mines_near(word + pitch)
        )


cdef inline uint64_t add(uint64_t a, uint64_t b, uint64_t c, uint64_t* carry) noexcept nogil:
    """64 full adders, side by side."""
    carry[0] = (a & b) | (c & (a ^ b))
    return a ^ b ^ c


cdef inline void count_around(
    const CellWord* word, Py_ssize_t pitch, uint64_t* digits
) noexcept nogil:
    cdef const CellWord* up = word - pitch
    cdef const CellWord* down = word + pitch
    cdef uint64_t twos[4]
    cdef uint64_t fours[2]
    digits[0] = add(
        add(mines_to_left(up), up.mines, mines_to_right(up), &twos[0]),
        add(mines_to_left(word), 0, mines_to_right(word), &twos[1]),
        add(mines_to_left(down), down.mines, mines_to_right(down), &twos[2]),
        &twos[3],
    )
    digits[1] = add(add(twos[0], twos[1], twos[2], &fours[0]), twos[3], 0, &fours[1])
    digits[2] = add(fours[0], fours[1], 0, &digits[3])


cdef int flood(WordGrid* bits) except -1 nogil:
    cdef Py_ssize_t index, side, beside
    cdef uint64_t runs
    cdef CellWord* word
    while bits.queue.count:
        index = queue_pop(&bits.queue)
        word = bits.words + index
        runs = whole_runs(word.touched & word.blank, word.blank)
        word.blank &= ~runs
        for side in range(-1, 2):
            beside = index + side * bits.pitch
            touch(bits, beside, runs << 1 | runs | runs >> 1)
            touch(bits, beside - 1, runs << 63)
            touch(bits, beside + 1, runs >> 63)
        check_interrupt(&bits.poller, 8)
    return 0


cdef inline void touch(WordGrid* bits, Py_ssize_t index, uint64_t cells) noexcept nogil:
    # A word is in the queue exactly while it has a touched blank, so it never enters twice.
    cdef CellWord* word = bits.words + index
    if cells & word.blank and not word.touched & word.blank:
        queue_push(&bits.queue, <int32_t>index)
    word.touched |= cells


cdef inline uint64_t whole_runs(uint64_t seeds, uint64_t allowed) noexcept nogil:
    """The runs of ones in `allowed` that hold a seed: up by a carry, down by doubling steps."""
    cdef uint64_t runs = seeds | (allowed & ~(allowed + seeds))
    cdef int doubling
    for doubling in range(6):
        runs |= allowed & runs >> (1 << doubling)
        allowed &= allowed >> (1 << doubling)
    return runs
