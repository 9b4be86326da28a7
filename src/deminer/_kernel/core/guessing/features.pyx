"""Turns a position into the inputs of the networks. Any change here calls for a new fit."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.counting.component cimport Box
from deminer._kernel.core.counting.count cimport Part
from deminer._kernel.core.logic.knowledge cimport MINE, OPEN, SAFE, cell_at, col_of, row_of
from deminer._kernel.core.guessing cimport inputs
from deminer._kernel.core.guessing.canvas cimport (
    CERTAIN, FRONTIER, INTERIOR, PLANE_SLACK, count_kinds, nonzero_among_64, nonzero_bytes,
    paint_ground
)
from deminer._kernel.core.guessing.inputs cimport tame
from deminer._kernel.core.guessing.tracts cimport describe_tracts, take_chart
from deminer._kernel.core.guessing.patches cimport describe_patches
from deminer._kernel.core.base.number cimport rough_log2
from deminer._kernel.core.base.workspace cimport take


cdef extern from "guessing/features.h" nogil:
    void measure_cells(const Canvas*, const int32_t* cells, int, uint16_t lowest, Traits*) noexcept


cdef extern from "guessing/likeness.h" nogil:
    void match_clues(
        const Canvas*, const int32_t* cells, const uint16_t* chosen, int, Traits*
    ) noexcept


cdef enum:
    WORD_PLANES = 4
    BYTE_PLANES = 8
    NEAR_ENOUGH_TO_GUESS = 32  # of REAL_NEAR_SAFEST
    CORNER = 3  # neighbours, all in the interior


cdef int prepare(Sketch* sketch, const Knowledge* known, Workspace* work) except -1 nogil:
    cdef size_t size = known.size + PLANE_SLACK, total = (2 * WORD_PLANES + BYTE_PLANES) * size
    cdef uint16_t* words = <uint16_t*>memset(take(work, total), 0, total)
    cdef uint8_t* planes = <uint8_t*>(words + WORD_PLANES * size)
    sketch.canvas = Canvas(
        known.stride, 0, 0, words, words + size, words + 2 * size, words + 3 * size,
        planes, planes + size, planes + 2 * size, planes + 3 * size, planes + 4 * size,
        planes + 5 * size, planes + 6 * size, planes + 7 * size,
    )
    take_chart(&sketch.chart, work, size)
    focus_on(sketch, known, 0)
    return 0


cdef void focus_on(Sketch* sketch, const Knowledge* known, int cell) noexcept nogil:
    cdef int top = 0, bottom = known.height - 1
    if cell:
        # Clues are read two rows beyond a described cell, and need their own neighbours painted.
        top = max(top, row_of(known, cell) - NEAR - 1)
        bottom = min(bottom, row_of(known, cell) + NEAR + 1)
    sketch.focus = cell
    sketch.canvas.first = cell_at(known, top, 0)
    sketch.canvas.last = cell_at(known, bottom, known.width)


cdef void sketch_position(
    Sketch* sketch, const Knowledge* known, const Census* census, int opened
) noexcept nogil:
    _paint(sketch, known, census, opened)
    _leave_out_untouched_corners(&sketch.canvas, known)
    if sketch.focus:
        _list_near_focus(sketch, known)
    else:
        _list_wanted(sketch)
    _describe(sketch, census, False)
    describe_patches(&sketch.canvas, sketch.cells, sketch.count, sketch.traits)
    _sum_up(sketch, known, census)


cdef void sketch_candidates(
    Sketch* sketch, const Knowledge* known, const Census* census, const Effort* effort
) noexcept nogil:
    cdef double slack = 1
    _paint(sketch, known, census, 0)
    # On a large board, narrow the choice until it fits, lest the safest cells be left out.
    while not _pick_candidates(sketch, census, effort, slack) and slack > 0:
        slack = slack / 2 if slack > 0.001 else 0
    _describe(sketch, census, True)
    _sum_up(sketch, known, census)


cdef bint _pick_candidates(
    Sketch* sketch, const Census* census, const Effort* effort, double slack
) noexcept nogil:
    cdef Canvas canvas = sketch.canvas
    cdef int safety = CERTAIN - sketch.lowest, first, unsure
    cdef uint16_t most = sketch.lowest + <int>(effort.frontier_slack * slack * safety)
    cdef uint16_t most_inside = sketch.lowest + <int>(effort.interior_slack * slack * safety)
    cdef Py_ssize_t cell
    for cell in range(canvas.first, canvas.last):
        canvas.wanted[cell] = (canvas.kind[cell] == FRONTIER) & (canvas.risk[cell] <= most)
    if census.interior and _fixed_point(census.interior_chance) <= most_inside:
        for cell in range(canvas.first, canvas.last):
            canvas.wanted[cell] |= (canvas.kind[cell] == INTERIOR) & (
                <uint8_t>(canvas.unsure[cell] - 5) > 3
            )
        # Far from the frontier, cells with as many neighbours are alike: one will do.
        for unsure in range(5, 9):
            first = _first_with(&canvas, unsure)
            canvas.wanted[first] = first != 0
    return _list_wanted(sketch)


cdef inline int _first_with(const Canvas* canvas, uint8_t unsure) noexcept nogil:
    """The first cell of the interior with so many uncertain neighbours, all in it too; or 0."""
    cdef uint8_t found[16]
    cdef Py_ssize_t first = canvas.first, lane, cell
    cdef unsigned flags
    while first < canvas.last:
        for lane in range(16):
            cell = first + lane
            found[lane] = (canvas.kind[cell] == INTERIOR) & (canvas.unsure[cell] == unsure)
        flags = nonzero_bytes(found)
        if flags:
            return first + lowest_bit(flags)
        first += 16
    return 0


cdef void _paint(
    Sketch* sketch, const Knowledge* known, const Census* census, int opened
) noexcept nogil:
    cdef Canvas canvas = sketch.canvas
    cdef Py_ssize_t index, place, cell
    cdef uint16_t wall = _fixed_point(census.interior_chance), risk
    cdef uint8_t kind = _kind_of(wall, INTERIOR)
    cdef int uncertain = census.interior if kind == INTERIOR else 0
    cdef uint16_t lowest = wall if uncertain else <uint16_t>CERTAIN
    cdef const Part* part
    cdef const Box* box
    cdef unsigned ring
    paint_ground(&sketch.canvas, known.state, kind, wall)
    memset(sketch.lone_cells, 0, TALLIES)
    for index in range(census.part_count):
        part = &census.parts[index]
        for place in range(part.component.box_count):
            box, wall = &part.component.boxes[place], _fixed_point(part.chances[place])
            kind = _kind_of(wall, FRONTIER)
            risk = wall if kind == FRONTIER else 0
            lowest = min(lowest, wall if wall else <uint16_t>CERTAIN)
            uncertain += box.size if kind == FRONTIER else 0
            sketch.lone_cells[risk % TALLIES] += (kind == FRONTIER) & (box.size == 1)
            ring = box.ring
            while ring:
                cell = box.centre + known.offsets[lowest_bit(ring)]
                ring &= ring - 1
                canvas.kind[cell], canvas.risk[cell], canvas.wall[cell] = kind, risk, wall
    if opened:
        canvas.kind[opened], canvas.risk[opened], canvas.wall[opened] = OPEN, 0, 0
    sketch.lowest, sketch.uncertain = lowest, uncertain
    count_kinds(&sketch.canvas, &sketch.edges, &sketch.corners)


cdef inline uint16_t _fixed_point(double chance) noexcept nogil:
    """Only what is proved becomes 0 or CERTAIN."""
    cdef int rounded = <int>(chance * 65536 + 0.5)
    return min(max(rounded, <int>(chance != 0)), CERTAIN - <int>(chance != 1))


cdef inline uint8_t _kind_of(uint16_t chance, uint8_t otherwise) noexcept nogil:
    return <uint8_t>SAFE if chance == 0 else <uint8_t>MINE if chance == CERTAIN else otherwise


cdef inline void _leave_out_untouched_corners(
    const Canvas* canvas, const Knowledge* known
) noexcept nogil:
    """They are all alike, and a figure counts them."""
    cdef int corner, cell
    for corner in range(4):
        cell = cell_at(known, (corner >> 1) * (known.height - 1), (corner & 1) * (known.width - 1))
        if canvas.kind[cell] == INTERIOR and canvas.unsure[cell] == CORNER:
            canvas.wanted[cell], canvas.deep[cell] = False, True


cdef bint _list_wanted(Sketch* sketch) noexcept nogil:
    """Returns whether all fit."""
    cdef const uint8_t* wanted = sketch.canvas.wanted
    cdef Py_ssize_t first = sketch.canvas.first, last = sketch.canvas.last
    cdef Py_ssize_t count = 0
    cdef uint64_t flags
    while first < last and count <= MOST_CELLS - 64:
        flags = nonzero_among_64(wanted + first, last - first)
        while flags:
            sketch.cells[count] = first + lowest_bit(flags)
            count += 1
            flags &= flags - 1
        first += 64
    sketch.count = count
    return first >= last


cdef void _list_near_focus(Sketch* sketch, const Knowledge* known) noexcept nogil:
    cdef int middle_row = row_of(known, sketch.focus), middle_col = col_of(known, sketch.focus)
    cdef int row, col
    sketch.count = 0
    for row in range(max(middle_row - NEAR, 0), min(middle_row + NEAR + 1, known.height)):
        for col in range(max(middle_col - NEAR, 0), min(middle_col + NEAR + 1, known.width)):
            sketch.cells[sketch.count] = cell_at(known, row, col)
            sketch.count += sketch.canvas.wanted[cell_at(known, row, col)]


cdef void _describe(Sketch* sketch, const Census* census, bint match_all) noexcept nogil:
    cdef const Canvas* canvas = &sketch.canvas
    cdef Traits* traits
    cdef Py_ssize_t index, cell, count = sketch.count, useful_safe = 0, chosen = 0
    cdef uint16_t to_match[MOST_CELLS]
    cdef int32_t homes[MOST_CELLS]
    cdef uint16_t risk
    cdef bint is_safe
    for index in range(count):
        canvas.place[sketch.cells[index]] = index + 1
    measure_cells(canvas, sketch.cells, count, sketch.lowest, sketch.traits)
    for index in range(count):
        cell, traits = sketch.cells[index], &sketch.traits[index]
        canvas.place[cell] = 0
        risk = canvas.risk[cell]
        is_safe = risk == 0
        traits.reals[inputs.REAL_TWINS] = _tally(sketch, risk) * (not is_safe)
        traits.reals[inputs.REAL_OPPOSITES] = _tally(sketch, -risk) * (not is_safe)
        useful_safe += is_safe
        to_match[chosen] = index
        chosen += match_all | is_safe | (
            traits.reals[inputs.REAL_NEAR_SAFEST] > NEAR_ENOUGH_TO_GUESS
        )
    match_clues(canvas, sketch.cells, to_match, chosen, sketch.traits)
    sketch.useful_safe = useful_safe
    risk = _fixed_point(census.interior_chance)
    describe_tracts(
        &sketch.chart, canvas, risk, sketch.cells, count, homes, sketch.traits, sketch.figures
    )


cdef inline uint8_t _tally(const Sketch* sketch, uint16_t risk) noexcept nogil:
    return 48 * min(sketch.lone_cells[risk % TALLIES], 5)


cdef void _sum_up(Sketch* sketch, const Knowledge* known, const Census* census) noexcept nogil:
    cdef uint16_t second = CERTAIN, lowest = CERTAIN, risk
    cdef int index
    for index in range(sketch.count):
        risk = sketch.canvas.risk[sketch.cells[index]] - 1  # A safe cell wraps round, out of reach.
        second = min(second, max(lowest, risk))
        lowest = min(lowest, risk)

    cdef double bits = rough_log2(census.layouts)
    cdef bint has_interior = census.interior and 0 < census.interior_chance < 1
    cdef double interior = census.interior if has_interior else 0
    cdef double density = census.interior_chance if has_interior else 0
    cdef double cube = density * density * density, blank = 1 - density
    cdef double frontier = sketch.uncertain - interior
    cdef float* figures = sketch.figures
    figures[inputs.FIGURE_NARROWNESS] = 4.0 / (1 + min(known.height, known.width))
    figures[inputs.FIGURE_HAS_SAFE] = sketch.useful_safe > 0
    figures[inputs.FIGURE_SAFE_CELLS] = min(sketch.useful_safe, 8) * 0.25
    figures[inputs.FIGURE_LOWEST_RISK] = 6 * min(sketch.lowest / 65536.0, 0.6)
    figures[inputs.FIGURE_SECOND_RISK] = 4 * min(second / 65536.0, 0.6)
    if sketch.useful_safe:
        figures[inputs.FIGURE_LOWEST_RISK_NOW] = figures[inputs.FIGURE_SECOND_RISK_NOW] = 0
    else:
        figures[inputs.FIGURE_LOWEST_RISK_NOW] = figures[inputs.FIGURE_LOWEST_RISK]
        figures[inputs.FIGURE_SECOND_RISK_NOW] = figures[inputs.FIGURE_SECOND_RISK]
    figures[inputs.FIGURE_DENSITY] = 4 * density
    figures[inputs.FIGURE_INTERIOR_CELLS] = tame(interior / 400)
    figures[inputs.FIGURE_INTERIOR_MINES] = tame(interior * density / 80)
    figures[inputs.FIGURE_INTERIOR_CLUMPS] = tame(interior * cube / 3)
    figures[inputs.FIGURE_INTERIOR_TRAPS] = tame(interior * cube * cube * density * 100)
    figures[inputs.FIGURE_SMALL_INTERIOR] = 16 / (16 + interior)
    figures[inputs.FIGURE_TINY_INTERIOR] = 2 / (1 + interior)
    figures[inputs.FIGURE_FEW_INTERIOR_MINES] = 2 / (1 + interior * density)
    figures[inputs.FIGURE_BITS] = tame(bits / 250)
    figures[inputs.FIGURE_FEW_BITS] = 16 / (8 + bits)
    figures[inputs.FIGURE_VERY_FEW_BITS] = 2 / (1 + bits)
    figures[inputs.FIGURE_EDGE_CELLS] = tame(sketch.edges / 60.0)
    figures[inputs.FIGURE_EDGE_CLUMPS] = tame(sketch.edges * cube * 2)
    figures[inputs.FIGURE_CORNER_CELLS] = min(sketch.corners, 6) * 0.5
    figures[inputs.FIGURE_CORNER_BLANKS] = min(sketch.corners, 2) * blank * blank * blank * blank
    figures[inputs.FIGURE_FRONTIER_CELLS] = tame(frontier / 40)
    figures[inputs.FIGURE_FEW_FRONTIER_CELLS] = 8 / (4 + frontier)
