/* deminer's functions for C and C++, inside a Python process. docs/embedding.md describes them.
 *
 * Call `import_deminer()` once in each source file, with the GIL. After that no function needs the
 * GIL, and each returns a negative code for an error. A cell is the index `row * width + col`. One
 * thread uses a handle at a time.
 */
#ifndef DEMINER_H
#define DEMINER_H

#include <Python.h>
#include <stdint.h>

#ifndef DEMINER_HANDLES
#define DEMINER_HANDLES
typedef struct deminer_game deminer_game;
typedef struct deminer_solver deminer_solver;
#endif

enum {
    DEMINER_API_VERSION = 1, /* Later versions only add to it. */

    DEMINER_OK = 0,
    DEMINER_INVALID = -1, /* an argument is out of range, or the call is out of order */
    DEMINER_INCONSISTENT = -2, /* no layout fits what the solver was told */
    DEMINER_GAME_OVER = -3,
    DEMINER_NO_MEMORY = -4,
    DEMINER_INTERRUPTED = -5, /* by Ctrl-C, which Python raises once you return to it */

    DEMINER_READY = 0, /* the states of a game */
    DEMINER_PLAYING = 1,
    DEMINER_WON = 2,
    DEMINER_LOST = 3,

    DEMINER_START_ANY = 0, /* what the first click is promised */
    DEMINER_START_SAFE = 1,
    DEMINER_START_OPENING = 2,

    DEMINER_FAST = 0, /* the strategies */
    DEMINER_STRONG = 1,
    DEMINER_BEST = 2,

    DEMINER_MINE = 9, /* from `game_reveal` */
    DEMINER_ESTIMATED = 1, /* from `solver_probabilities` */
};

/* Each function's result, name and arguments. Call it with `deminer_` before its name. */
#define DEMINER_FUNCTIONS(X) \
    X(int, api_version, (void)) \
    X(const char *, error_text, (int code)) \
    X(int, game_new, (int height, int width, deminer_game **game)) \
    X(void, game_free, (deminer_game *game)) \
    X(int, game_deal, \
      (deminer_game *game, int mines, int first_click, int start, uint64_t seed, uint64_t index)) \
    X(int, game_lay, (deminer_game *game, const uint8_t *mask)) \
    X(int, game_reveal, (deminer_game *game, int cell)) \
    X(int, game_state, (const deminer_game *game)) \
    X(const int8_t *, game_cells, (const deminer_game *game)) \
    X(int, solver_new, (int height, int width, int strategy, deminer_solver **solver)) \
    X(void, solver_free, (deminer_solver *solver)) \
    X(int, solver_start, (deminer_solver *solver, int mines, const int8_t *cells)) \
    X(int, solver_tell, (deminer_solver *solver, int cell, int number)) \
    X(int, solver_safe_cells, (deminer_solver *solver, int32_t *cells, int room)) \
    X(int, solver_probabilities, (deminer_solver *solver, double *chances)) \
    X(int, solver_guess, (deminer_solver *solver))

#define DEMINER_DECLARE(result, name, arguments) static result(*deminer_##name) arguments;
DEMINER_FUNCTIONS(DEMINER_DECLARE)

static inline void *deminer_find(PyObject *capsules, const char *name) {
    PyObject *capsule = PyDict_GetItemString(capsules, name);
    if (capsule) return PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
    PyErr_Format(PyExc_ImportError, "the installed deminer is too old to have %s", name);
    return NULL;
}

#define DEMINER_FIND(result, name, arguments) \
    &&(deminer_##name = (result(*) arguments)deminer_find(capsules, #name))

/* Returns 0, or -1 with a Python exception set. */
static inline int import_deminer(void) {
    PyObject *module = PyImport_ImportModule("deminer.capi");
    PyObject *capsules = module ? PyObject_GetAttrString(module, "__pyx_capi__") : NULL;
    int found = capsules DEMINER_FUNCTIONS(DEMINER_FIND);
    Py_XDECREF(capsules);
    Py_XDECREF(module);
    return found ? 0 : -1;
}

#endif
