"""The C API: functions with plain C signatures, which need no GIL.

Cython can `cimport` them, C can include `deminer.h`, and numba can call `ctypes_function(name)`.
"""

from cpython.exc cimport PyErr_Clear, PyErr_ExceptionMatches, PyErr_Occurred, PyErr_SetInterrupt
from cpython.pycapsule cimport PyCapsule_GetName, PyCapsule_GetPointer
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdlib cimport free, malloc

from deminer._kernel.core.base.interrupt cimport Poller
from deminer._kernel.core.boards.field cimport (
    EXPLODED, Field, field_cover, field_over, field_reset, field_reveal, field_slots
)
from deminer._kernel.core.generate cimport BoardSpec, draw, list_spared
from deminer._kernel.core.incremental cimport CONTRADICTED, NO_MOVE, IncrementalSolver

import ctypes
import sys

from deminer._solver import effort
from deminer._kernel import checks


cdef int MOST_CELLS = checks.MAX_SOLVER_CELLS
cdef tuple STRATEGIES = ("fast", "strong", "best")


cdef struct GameHandle:
    Field field
    uint8_t* mask


# Work that may raise is called through this type, so that -1 comes back as a plain value.
ctypedef int (*Quiet)(void* subject, void* argument, int size) noexcept nogil


cdef int api_version() noexcept nogil:
    return API_VERSION


cdef const char* error_text(int code) noexcept nogil:
    if code == INVALID:
        return "an argument is out of range, or the call is out of order"
    if code == INCONSISTENT:
        return "no layout of mines fits what the solver was told"
    if code == GAME_OVER:
        return "the game is over"
    if code == NO_MEMORY:
        return "out of memory"
    if code == INTERRUPTED:
        return "interrupted"
    if code < 0:
        return "an unknown error"
    return "no error"


cdef int game_new(int height, int width, deminer_game** game) noexcept nogil:
    if game == NULL or not _is_shape(height, width):
        return INVALID
    cdef size_t cells = height * width, slots = field_slots(height, width)
    cdef size_t size = sizeof(GameHandle) + slots * sizeof(int32_t) + 3 * cells
    cdef GameHandle* new = <GameHandle*>malloc(size)
    if new == NULL:
        return NO_MEMORY
    cdef int32_t* queue = <int32_t*>(new + 1)
    new.mask = <uint8_t*>(queue + slots)
    field_over(&new.field, height, width, <int8_t*>new.mask + cells, new.mask + 2 * cells, queue)
    field_cover(&new.field)
    game[0] = <deminer_game*>new
    return OK


cdef void game_free(deminer_game* game) noexcept nogil:
    free(game)


cdef int game_deal(
    deminer_game* game, int mines, int first_click, int start, uint64_t seed, uint64_t index
) noexcept nogil:
    cdef GameHandle* own = <GameHandle*>game
    if own == NULL or not _is_cell(&own.field, first_click):
        return INVALID
    cdef int height = own.field.height, width = own.field.width
    cdef BoardSpec deal = BoardSpec(
        height, width, mines, first_click // width, first_click % width, start - START_SAFE, seed
    )
    cdef int spared[9]
    if not START_ANY <= start <= START_OPENING or mines < 0:
        return INVALID
    if mines > height * width - max(list_spared(&deal, spared), 1):  # One cell must be safe.
        return INVALID
    cdef Poller poller = Poller(0)
    draw(&deal, index, 0, own.mask, &poller)  # It is too short to poll, and so cannot fail.
    field_reset(&own.field, own.mask, mines)
    return OK


cdef int game_lay(deminer_game* game, const uint8_t* mask) noexcept nogil:
    cdef GameHandle* own = <GameHandle*>game
    cdef int mines = 0, values = 0, cell
    if own == NULL or mask == NULL:
        return INVALID
    cdef int cells = own.field.height * own.field.width
    for cell in range(cells):
        mines += mask[cell]
        values |= mask[cell]
    if values > 1 or mines == cells:
        return INVALID
    for cell in range(cells):
        own.mask[cell] = mask[cell]
    field_reset(&own.field, own.mask, mines)
    return OK


cdef int game_reveal(deminer_game* game, int cell) noexcept nogil:
    cdef Field* field = <Field*>game
    if field == NULL or field.mask == NULL or not _is_cell(field, cell):
        return INVALID
    if field.cells[cell] < 0:
        if field.state > PLAYING:
            return GAME_OVER
        field_reveal(field, cell // field.width, cell % field.width)
    return MINE if field.cells[cell] == EXPLODED else field.cells[cell]


cdef int game_state(const deminer_game* game) noexcept nogil:
    return INVALID if game == NULL else (<const Field*>game).state


cdef const int8_t* game_cells(const deminer_game* game) noexcept nogil:
    return NULL if game == NULL else (<const Field*>game).cells


cdef int solver_new(int height, int width, int strategy, deminer_solver** solver) noexcept nogil:
    if solver == NULL or not _is_shape(height, width) or not FAST <= strategy <= BEST:
        return INVALID
    with gil:
        try:
            incremental = IncrementalSolver(height, width)
            effort.equip(incremental, (height, width), effort.EFFORTS.get(STRATEGIES[strategy]))
        except KeyboardInterrupt:
            PyErr_SetInterrupt()
            return INTERRUPTED
        except MemoryError:
            return NO_MEMORY
        except Exception:
            return INVALID
        Py_INCREF(incremental)
        solver[0] = <deminer_solver*><void*>incremental
    return OK


cdef void solver_free(deminer_solver* solver) noexcept nogil:
    if solver != NULL:
        with gil:
            Py_DECREF(<object><void*>solver)


cdef int solver_start(deminer_solver* solver, int mines, const int8_t* cells) noexcept nogil:
    if solver == NULL:
        return INVALID
    return OK if (<IncrementalSolver><void*>solver).restart(mines, cells) else INVALID


cdef int solver_tell(deminer_solver* solver, int cell, int number) noexcept nogil:
    if not _is_started(solver) or not 0 <= number <= 8:
        return INVALID
    if not 0 <= cell < (<IncrementalSolver><void*>solver).cell_count:
        return INVALID
    return OK if (<IncrementalSolver><void*>solver).tell(cell, number) else INCONSISTENT


cdef int solver_safe_cells(deminer_solver* solver, int32_t* cells, int room) noexcept nogil:
    if cells == NULL or room < 1:
        return INVALID
    return _ask(<Quiet>_list_safe, solver, cells, room)


cdef int solver_probabilities(deminer_solver* solver, double* chances) noexcept nogil:
    return INVALID if chances == NULL else _ask(<Quiet>_write_chances, solver, chances, 0)


cdef int solver_guess(deminer_solver* solver) noexcept nogil:
    return _ask(<Quiet>_next_move, solver, NULL, 0)


cdef int _list_safe(void* solver, void* cells, int room) except -1 nogil:
    return (<IncrementalSolver>solver).list_safe(<int32_t*>cells, room)


cdef int _write_chances(void* solver, void* chances, int _size) except -1 nogil:
    return (<IncrementalSolver>solver).probabilities(<double*>chances)


cdef int _next_move(void* solver, void* _argument, int _size) except -1 nogil:
    return (<IncrementalSolver>solver).next_move()


cdef inline int _ask(Quiet question, deminer_solver* solver, void* out, int size) noexcept nogil:
    if not _is_started(solver):
        return INVALID
    cdef int answer = question(solver, out, size)
    if answer == CONTRADICTED:
        return INCONSISTENT
    if answer == NO_MOVE:
        return GAME_OVER
    if answer == -1:
        (<IncrementalSolver><void*>solver).recover()
        return _take_error()
    return answer


cdef int _take_error() noexcept with gil:
    """A thread that Python does not know keeps no exception, and can only run out of memory."""
    if PyErr_Occurred() == NULL or PyErr_ExceptionMatches(MemoryError):
        PyErr_Clear()
        return NO_MEMORY
    PyErr_Clear()
    PyErr_SetInterrupt()
    return INTERRUPTED


cdef inline bint _is_started(deminer_solver* solver) noexcept nogil:
    return solver != NULL and (<IncrementalSolver><void*>solver).started


cdef inline bint _is_shape(int height, int width) noexcept nogil:
    return height > 0 and 0 < width <= MOST_CELLS // height


cdef inline bint _is_cell(const Field* field, int cell) noexcept nogil:
    return 0 <= cell < field.height * field.width


def ctypes_function(name):
    """One of the functions, for ctypes and numba. Every pointer is a `c_void_p`."""
    capsules = sys.modules[__name__].__pyx_capi__
    capsule = capsules[checks.as_choice(name, "name", sorted(capsules))]
    cdef const char* signature = PyCapsule_GetName(capsule)
    result, _, arguments = signature.decode().removesuffix(")").partition("(")
    kinds = [_ctypes_kind(kind) for kind in arguments.split(",") if kind != "void"]
    prototype = ctypes.CFUNCTYPE(_ctypes_kind(result), *kinds)
    return prototype(<size_t>PyCapsule_GetPointer(capsule, signature))


cdef _ctypes_kind(str kind):
    if "*" in kind:
        return ctypes.c_char_p if "char" in kind else ctypes.c_void_p
    return {"void": None, "int": ctypes.c_int, "uint64_t": ctypes.c_uint64}[kind.strip()]
