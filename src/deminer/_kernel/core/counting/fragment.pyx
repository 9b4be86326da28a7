"""Probabilities with no total: a layout weighs the odds of a mine, once for each that it holds."""

from libc.math cimport ldexp

from deminer._kernel.core.base.number cimport Wide, times, uncertain, wide_make
from deminer._kernel.core.counting.count cimport Part
from deminer._kernel.core.counting.estimate cimport estimate_at_odds
from deminer._kernel.core.counting.independent cimport count_at_odds
from deminer._kernel.core.counting.inference cimport ESTIMATED, IMPOSSIBLE, infer_from_clues


cdef int infer_fragment(
    Knowledge* known, Workspace* work, ModelCount* counts, double density
) except -1 nogil:
    cdef int outcome = infer_from_clues(known, work, counts), index
    if outcome == IMPOSSIBLE:
        return IMPOSSIBLE

    cdef double odds = density / (1 - density)
    cdef Part* part
    cdef Wide layouts
    counts.interior_chance = uncertain(density)
    counts.layouts = wide_make(ldexp(1, counts.interior % 256), counts.interior // 256)
    for index in range(counts.part_count):
        part = &counts.parts[index]
        if part.component.edges != NULL:
            count_at_odds(part, work, odds, &layouts)
            counts.layouts = times(counts.layouts, layouts)
    if outcome == ESTIMATED:
        if not estimate_at_odds(counts, work, odds, &layouts):
            return IMPOSSIBLE
        counts.layouts = times(counts.layouts, layouts)
    return outcome
