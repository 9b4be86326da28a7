"""The moves of a game. They keep the GIL, so each is whole when another thread looks."""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.number cimport PyIndex_Check
from libc.stdint cimport int32_t, int8_t, uint8_t
from libc.string cimport memcpy

from deminer._kernel.core.boards.field cimport (
    FLAG, HIDDEN, LOST, READY, WON, Field, field_chord, field_flag, field_lay, field_over,
    field_reveal, field_slots
)

from numpy import integer

from deminer._kernel.checks import as_cell
from deminer.errors import GameOver

cdef extern from "Python.h":
    Py_ssize_t PyNumber_AsSsize_t(object number, void* clip) except? -1

cdef object NUMPY_INTEGER = integer


cdef class GameBase:
    """The base of `Game`, which has `_place_mines(row, col)` for a first reveal with no mines."""

    cdef Field field
    cdef int32_t mines
    # A view pins the bytes, and so does each view made from it, which may outlive the game.
    cdef object cells
    cdef const uint8_t[:, ::1] mask
    cdef readonly object _board

    def _start(self, int32_t height, int32_t width, int32_t mines, bytearray cells, int state):
        """Take over `cells`, one byte each, which are in `state`."""
        if len(cells) != height * width:
            raise ValueError("the cells do not fill the board")
        self.take_over(height, width, mines, cells)
        cdef int32_t cell
        self.field.state = state
        cdef const int8_t* shown = self.field.cells
        cdef int32_t flags = 0
        for cell in range(height * width):
            flags += shown[cell] == FLAG
        self.field.flags = flags

    def _start_as(self, GameBase other not None):
        """Go on from where another game is, over the same mines."""
        cdef const Field* source = &other.field
        cdef Py_ssize_t size = source.height * source.width
        cells = PyByteArray_FromStringAndSize(NULL, size)
        self.take_over(source.height, source.width, other.mines, cells)
        # Nothing below lets another thread run, so the copy is of one moment.
        memcpy(self.field.cells, source.cells, size)
        self.field.state, self.field.flags = source.state, source.flags
        if source.mask != NULL:
            memcpy(self.field.numbers, source.numbers, size)
            self.field.mask, self.field.safe_left = source.mask, source.safe_left
            self._board, self.mask = other._board, other.mask

    cdef take_over(self, int32_t height, int32_t width, int32_t mines, bytearray cells):
        if self.cells is not None:
            raise RuntimeError("a game starts only once")
        view = memoryview(cells)
        cdef int32_t slots = field_slots(height, width)
        cdef int32_t* memory = <int32_t*>PyMem_Malloc(slots * sizeof(int32_t) + len(cells))
        if memory == NULL:
            raise MemoryError
        self.cells, self.mines = view, mines
        cdef int8_t* shown = <int8_t*>PyByteArray_AS_STRING(cells)
        field_over(&self.field, height, width, shown, <uint8_t*>(memory + slots), memory)

    def __dealloc__(self):
        PyMem_Free(self.field.slots)

    def _lay(self, board, const uint8_t[:, ::1] mask):
        """Take a board and its mask, unless another thread's came first."""
        if self._board is not None:
            return
        if mask.shape[0] != self.field.height or mask.shape[1] != self.field.width:
            raise ValueError("the mask does not fill the board")
        self._board, self.mask = board, mask
        field_lay(&self.field, &mask[0, 0], self.mines)
        cdef const int8_t* shown = self.field.cells
        cdef int32_t cell, opened = 0
        for cell in range(self.field.height * self.field.width):
            opened += shown[cell] > HIDDEN
        self.field.safe_left -= opened

    def _view(self):
        return self.cells.toreadonly()

    def _bytes(self):
        return PyBytes_FromStringAndSize(
            <char*>self.field.cells, self.field.height * self.field.width
        )

    @property
    def _state(self):
        return self.field.state

    @property
    def mines_left(self):
        """The mines less the flags, which may be negative."""
        return self.mines - self.field.flags

    def reveal(self, row, col):
        """Open a cell, and flood on from a 0. Returns how many cells opened, a mine included."""
        cdef int32_t r, c
        check_move(self, row, col, &r, &c)
        if self.field.mask == NULL:
            if self.field.cells[r * self.field.width + c] != HIDDEN:
                return 0
            self._place_mines(r, c)
            return GameBase.reveal(self, r, c)  # Another thread may have moved in the meantime.
        return field_reveal(&self.field, r, c)

    def flag(self, row, col):
        """Put a flag on a covered cell, or take it off."""
        cdef int32_t r, c
        check_move(self, row, col, &r, &c)
        field_flag(&self.field, r, c)

    def chord(self, row, col):
        """Reveal around a number that has as many flags. Returns how many cells opened."""
        cdef int32_t r, c
        check_move(self, row, col, &r, &c)
        return 0 if self.field.state == READY else field_chord(&self.field, r, c)


cdef inline int check_move(GameBase game, row, col, int32_t* r, int32_t* c) except -1:
    r[0] = index_below(row, game.field.height)
    c[0] = index_below(col, game.field.width)
    if r[0] < 0 or c[0] < 0:
        r[0], c[0] = as_cell((row, col), game.field.height, game.field.width)
    if game.field.state >= WON:
        raise GameOver(f"the game is over: it was {'lost' if game.field.state == LOST else 'won'}")
    return 0


cdef inline int32_t index_below(value, int32_t limit) except -2:
    """The value if it is plainly an index in range. Otherwise -1, and the slow check decides."""
    if type(value) is not int and not (isinstance(value, NUMPY_INTEGER) and PyIndex_Check(value)):
        return -1
    cdef Py_ssize_t index = PyNumber_AsSsize_t(value, NULL)
    return <int32_t>index if 0 <= index < limit else -1
