# The opening book: guesses for early positions, by a hash of the position. It holds each in one
# orientation, and a look-up tries all eight.

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memchr

from deminer._kernel.core.base.rng cimport scramble
from deminer._kernel.core.logic.knowledge cimport (
    MINE, OPEN, Knowledge, cell_at, col_of, number_on, row_of
)


cdef enum:
    MOST_BOOK_CELLS = 16  # open

    # A symmetry is a sum of these, applied in this order.
    FLIP_ROWS = 1
    FLIP_COLS = 2
    TRANSPOSE = 4
    SYMMETRIES = 8


cdef struct BookPosition:  # a position with few open cells
    int height, width, mines, count
    int rows[MOST_BOOK_CELLS]
    int cols[MOST_BOOK_CELLS]
    int numbers[MOST_BOOK_CELLS]


cdef inline bint as_book_position(const Knowledge* known, BookPosition* position) noexcept nogil:
    """Whether the position could be in the book. If so, `position` is filled in."""
    cdef const uint8_t* state = known.state
    cdef const uint8_t* found
    cdef Py_ssize_t cell
    cdef int mines = known.mines_left
    if known.opened > MOST_BOOK_CELLS:
        return False
    for cell in range(known.size):
        mines += state[cell] == MINE
    position.height, position.width, position.mines = known.height, known.width, mines
    position.count = 0
    found = <const uint8_t*>memchr(state, OPEN, known.size)
    while found != NULL:
        cell = found - state
        position.rows[position.count] = row_of(known, cell)
        position.cols[position.count] = col_of(known, cell)
        position.numbers[position.count] = number_on(known, cell)
        position.count += 1
        found = <const uint8_t*>memchr(found + 1, OPEN, known.size - cell - 1)
    return True


cdef inline uint64_t book_key(const BookPosition* position, int symmetry) noexcept nogil:
    cdef uint64_t key = scramble(~_pack(position.height, position.width, position.mines, symmetry))
    cdef int index, row, col
    for index in range(position.count):
        row = _flipped(position.rows[index], position.height, symmetry & FLIP_ROWS)
        col = _flipped(position.cols[index], position.width, symmetry & FLIP_COLS)
        key += scramble(_pack(row, col, position.numbers[index] + 1, symmetry))
    return key


cdef inline int look_up(
    const Knowledge* known, const uint64_t* entries, Py_ssize_t count
) noexcept nogil:
    """The book's cell, or 0. Entries are (key, row, col), sorted by key."""
    cdef BookPosition position
    cdef const uint64_t* entry
    cdef int symmetry, turned, cell
    if not as_book_position(known, &position):
        return 0
    for symmetry in range(SYMMETRIES):
        entry = _find(entries, count, book_key(&position, symmetry))
        if entry != NULL:
            turned = symmetry >= TRANSPOSE
            cell = cell_at(
                known,
                _flipped(entry[1 + turned], position.height, symmetry & FLIP_ROWS),
                _flipped(entry[2 - turned], position.width, symmetry & FLIP_COLS),
            )
            return 0 if known.state[cell] == MINE else cell  # A key does not hold exploded cells.
    return 0


cdef inline const uint64_t* _find(
    const uint64_t* entries, Py_ssize_t count, uint64_t key
) noexcept nogil:
    cdef Py_ssize_t low = 0, high = count, middle
    while low < high:
        middle = (low + high) // 2
        if entries[3 * middle] < key:
            low = middle + 1
        else:
            high = middle
    return entries + 3 * low if low < count and entries[3 * low] == key else NULL


cdef inline int _flipped(int place, int length, bint flip) noexcept nogil:
    return length - 1 - place if flip else place


cdef inline uint64_t _pack(uint64_t row, uint64_t col, uint64_t value, int symmetry) noexcept nogil:
    if symmetry & TRANSPOSE:
        row, col = col, row
    return row << 42 | col << 21 | value
