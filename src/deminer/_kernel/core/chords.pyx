"""The chords that clear a known board in the fewest clicks."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from deminer._kernel.core.base.workspace cimport Workspace, free_workspace, release_all, take
from deminer._kernel.core.boards.planes cimport Planes
from deminer._kernel.core.boards.zini cimport play_zini
from deminer._kernel.core.clicking.graph cimport (
    NONE,
    Graph,
    append,
    build,
    list_members,
    take_chords,
)
from deminer._kernel.core.clicking.order cimport choose_order
from deminer._kernel.core.clicking.prune cimport prune
from deminer._kernel.core.clicking.tabulation cimport Tabulation, free_tabulation, tabulate

import numpy as np

from deminer._kernel.chord_graph import Choice, ChordGraph


@cython.final
cdef class _Scratch:
    """Owns the memory of one call."""

    cdef Workspace work
    cdef Graph graph
    cdef Tabulation tabulation

    def __cinit__(self):
        release_all(&self.work)

    def __dealloc__(self):
        free_tabulation(&self.tabulation)
        free_workspace(&self.work)


def find_graph(const uint8_t[:, ::1] roles):
    """The graph of a C-contiguous grid of roles, less the chords that a best set does without."""
    cdef _Scratch scratch = _Scratch()
    cdef Graph* graph = &scratch.graph
    graph.group_count = roles.shape[0] * roles.shape[1]
    kinds = np.zeros(graph.group_count, np.uint8)
    cdef uint8_t[::1] kinds_view = kinds
    graph.kinds = &kinds_view[0]
    cdef int32_t* cells = <int32_t*>take(&scratch.work, graph.group_count * sizeof(int32_t))
    cdef int32_t* renamed
    cdef uint8_t* stays
    cdef int32_t base, chord, k, row, kept = 0
    with nogil:
        base = build(graph, &scratch.work, &roles[0, 0], roles.shape[1], cells)
        stays = prune(graph, &scratch.work)
        renamed = <int32_t*>take(&scratch.work, graph.chords * sizeof(int32_t))
        for chord in range(graph.chords):
            renamed[chord] = kept
            kept += stays[chord]

    found = ChordGraph(
        base,
        np.empty(kept, np.int32),
        np.empty((kept, 9), np.int32),
        np.empty((kept, 8), np.int32),
        kinds,
    )
    cdef int32_t[::1] kept_cells = found.cells
    cdef int32_t[:, ::1] groups = found.groups, near = found.near
    groups[:, :] = NONE
    near[:, :] = NONE
    for chord in range(graph.chords):
        if stays[chord]:
            row = renamed[chord]
            kept_cells[row] = cells[chord]
            for k in range(graph.groups[chord].count):
                groups[row, k] = graph.groups[chord].items[k]
            for k in range(graph.near[chord].count):
                near[row, k] = renamed[graph.near[chord].items[k]]
    return found


def choose(graph, const int32_t[::1] prices, int64_t allowance):
    """The cheapest set of chords at these prices, if it is found within the work allowed."""
    chosen = np.zeros(prices.shape[0], np.bool_)
    if not prices.shape[0]:
        return Choice(chosen, 0, 0)
    cdef const int32_t[:, ::1] groups = graph.groups, near = graph.near
    cdef const uint8_t[::1] kinds = graph.kinds
    cdef uint8_t[::1] out = chosen
    cdef _Scratch scratch = _Scratch()
    cdef Workspace* work = &scratch.work
    cdef Graph* lists = &scratch.graph
    lists.chords, lists.group_count = prices.shape[0], kinds.shape[0]
    lists.kinds = <uint8_t*>&kinds[0] if kinds.shape[0] else NULL
    scratch.tabulation.allowance = allowance
    cdef int32_t* order = <int32_t*>take(work, lists.chords * sizeof(int32_t))
    cdef int32_t chord, k
    cdef bint is_found
    with nogil:
        take_chords(lists, work)
        for chord in range(lists.chords):
            for k in range(9):
                if groups[chord, k] != NONE:
                    append(&lists.groups[chord], groups[chord, k])
            for k in range(8):
                if near[chord, k] != NONE:
                    append(&lists.near[chord], near[chord, k])
        list_members(lists, work)
        is_found = choose_order(lists, work, order) and tabulate(
            &scratch.tabulation, lists, work, order, &prices[0], &out[0]
        )
    return Choice(chosen if is_found else None, scratch.tabulation.cost, scratch.tabulation.work)


def greedy_chords(const uint8_t[:, ::1] mask):
    """The cells that ZiNi chords."""
    cdef Planes planes = Planes(mask.shape[0], mask.shape[1])
    chorded = np.zeros((mask.shape[0], mask.shape[1]), np.bool_)
    cdef uint8_t[:, ::1] out = chorded
    with nogil:
        planes.load(&mask[0, 0])
        planes.classify()
        play_zini(planes, &out[0, 0])
    return chorded
