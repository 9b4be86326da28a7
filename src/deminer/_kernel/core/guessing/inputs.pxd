# The networks' inputs. The header says what each is.

from libc.math cimport sqrt
from libc.stdint cimport uint8_t, uint16_t


cdef extern from "guessing/inputs.h" nogil:
    enum:
        TAG_TIGHT_CLUES, TAG_PATCH, TAG_PATCH_MINES, TAG_TRACT
        REAL_NEAR_SAFEST, REAL_PATCH_SHARE, REAL_PATCH_LOWEST_RISK, REAL_TRACT_LOWEST_RISK
        REAL_NEAR_TRACTS_SAFEST, REAL_TWINS, REAL_OPPOSITES
        FIGURE_NARROWNESS, FIGURE_HAS_SAFE, FIGURE_SAFE_CELLS, FIGURE_LOWEST_RISK
        FIGURE_SECOND_RISK, FIGURE_LOWEST_RISK_NOW, FIGURE_SECOND_RISK_NOW, FIGURE_DENSITY
        FIGURE_INTERIOR_CELLS, FIGURE_INTERIOR_MINES, FIGURE_INTERIOR_CLUMPS, FIGURE_INTERIOR_TRAPS
        FIGURE_SMALL_INTERIOR, FIGURE_TINY_INTERIOR, FIGURE_FEW_INTERIOR_MINES, FIGURE_BITS
        FIGURE_FEW_BITS, FIGURE_VERY_FEW_BITS, FIGURE_EDGE_CELLS, FIGURE_EDGE_CLUMPS
        FIGURE_CORNER_CELLS, FIGURE_CORNER_BLANKS, FIGURE_FRONTIER_CELLS, FIGURE_FEW_FRONTIER_CELLS
        FIGURE_MAINLAND_CELLS, FIGURE_MAINLAND_SAFE_CELLS, FIGURE_MAINLAND_RISK
        FIGURE_MAINLAND_RISK_NOW, FIGURE_TRACTS, FIGURE_TRACT_CELLS, FIGURE_SMALL_TRACT_RISKS
        FIGURE_LARGE_TRACT_RISKS
        TAGS, CELL_KINDS, TAG_RANGE, TAG_ROWS, REALS, FIGURES

    ctypedef struct Traits:
        uint16_t tags[TAGS]
        uint16_t neighbours[8]
        uint8_t reals[REALS]

    bint has_deep_neighbour(const Traits*) noexcept


cdef inline double tame(double size) noexcept nogil:
    """Nearly the size itself up to 1, and then ever less, so that large boards stay in range."""
    return min(2 * sqrt(1 + size) - 2, 12.0)
