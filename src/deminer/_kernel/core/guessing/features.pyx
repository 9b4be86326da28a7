"""Turns a position into the inputs of the networks. Any change here calls for a new fit."""

from libc.string cimport memchr, memset

from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.base.number cimport rough_log2
from deminer._kernel.core.base.workspace cimport take
from deminer._kernel.core.counting.component cimport CellBox
from deminer._kernel.core.counting.count cimport Part
from deminer._kernel.core.guessing cimport inputs
from deminer._kernel.core.guessing.cluster_features cimport add_cluster_features
from deminer._kernel.core.guessing.input_planes cimport CERTAIN, FRONTIER, INTERIOR, PLANE_SLACK
from deminer._kernel.core.guessing.inputs cimport squash
from deminer._kernel.core.guessing.region_features cimport add_region_features, take_run_list
from deminer._kernel.core.logic.knowledge cimport MINE, OPEN, SAFE, cell_at, col_of, row_of
from deminer._kernel.core.simd.dispatch cimport simd


cdef enum:
    WORD_PLANES = 4
    BYTE_PLANES = 8
    NEAR_ENOUGH_TO_GUESS = 32  # A cell whose DENSE_NEAR_SAFEST is higher may be the next guess.
    CORNER = 3  # neighbours of a cell in a corner,
    EDGE = 5  # and of one on an edge
    MOST_LINKED = 5  # cells that are counted,
    LINKED_SCALE = 48  # and the factor that makes them fill a byte


cdef int take_planes(Features* features, const Knowledge* known, Workspace* work) except -1 nogil:
    cdef size_t size = known.size + PLANE_SLACK, total = (2 * WORD_PLANES + BYTE_PLANES) * size
    cdef uint16_t* words = <uint16_t*>memset(take(work, total), 0, total)
    cdef uint8_t* flags = <uint8_t*>(words + WORD_PLANES * size)
    features.planes = InputPlanes(
        known.stride, 0, 0, words, words + size, words + 2 * size, words + 3 * size,
        flags, flags + size, flags + 2 * size, flags + 3 * size, flags + 4 * size,
        flags + 5 * size, flags + 6 * size, flags + 7 * size,
    )
    take_run_list(&features.run_list, work, size)
    focus_on(features, known, 0)
    return 0


cdef void focus_on(Features* features, const Knowledge* known, int cell) noexcept nogil:
    cdef int top = 0, bottom = known.height - 1
    if cell:
        # Clues are read two rows beyond a selected cell, and need their own neighbours too.
        top = max(top, row_of(known, cell) - NEAR - 1)
        bottom = min(bottom, row_of(known, cell) + NEAR + 1)
    features.focus = cell
    features.planes.first = cell_at(known, top, 0)
    features.planes.last = cell_at(known, bottom, known.width)


cdef void extract_value_features(
    Features* features, const Knowledge* known, const ModelCount* counts, int opened
) noexcept nogil:
    _fill_planes(features, known, counts, opened)
    _leave_out_untouched_corners(&features.planes, known)
    if features.focus:
        _list_near_focus(features, known)
    else:
        _list_selected(features)
    _extract_cells(features, counts, False)
    add_cluster_features(&features.planes, features.cells, features.count, features.per_cell)
    _extract_board(features, known, counts)


cdef void extract_policy_features(
    Features* features, const Knowledge* known, const ModelCount* counts, const Effort* effort
) noexcept nogil:
    cdef double slack = 1
    _fill_planes(features, known, counts, 0)
    # On a large board, narrow the choice until it fits, lest the safest cells be left out.
    while not _pick_candidates(features, counts, effort, slack) and slack > 0:
        slack = slack / 2 if slack > 0.001 else 0
    _extract_cells(features, counts, True)
    _extract_board(features, known, counts)


cdef bint _pick_candidates(
    Features* features, const ModelCount* counts, const Effort* effort, double slack
) noexcept nogil:
    """Select the cells within `slack` times the effort's limits. Returns whether all fit."""
    cdef InputPlanes planes = features.planes
    cdef int safety = CERTAIN - features.lowest, first, around
    cdef uint16_t most = features.lowest + <int>(effort.frontier_slack * slack * safety)
    cdef uint16_t most_inside = features.lowest + <int>(effort.interior_slack * slack * safety)
    cdef Py_ssize_t cell
    for cell in range(planes.first, planes.last):
        planes.selected[cell] = (planes.kind[cell] == FRONTIER) & (planes.risk[cell] <= most)
    if counts.interior and _fixed_point(counts.interior_chance) <= most_inside:
        for cell in range(planes.first, planes.last):
            # Not those with 5 to 8 neighbours, all in the interior. Fewer than 5 wrap round.
            planes.selected[cell] |= (planes.kind[cell] == INTERIOR) & (
                <uint8_t>(planes.around[cell] - EDGE) > 8 - EDGE
            )
        # Those are alike if they have as many neighbours, so one of each sort will do.
        for around in range(<int>EDGE, 9):
            first = _first_with(&planes, around)
            planes.selected[first] = first != 0
    return _list_selected(features)


cdef inline int _first_with(const InputPlanes* planes, uint8_t around) noexcept nogil:
    """The first cell of the interior with so many uncertain neighbours, all in it too; or 0."""
    cdef const uint8_t* found = planes.around + planes.first
    cdef const uint8_t* end = planes.around + planes.last
    while True:
        found = <const uint8_t*>memchr(found, around, end - found)
        if found == NULL:
            return 0
        if planes.kind[found - planes.around] == INTERIOR:
            return found - planes.around
        found += 1


cdef void _fill_planes(
    Features* features, const Knowledge* known, const ModelCount* counts, int opened
) noexcept nogil:
    cdef InputPlanes planes = features.planes
    cdef Py_ssize_t index, place, cell
    cdef uint16_t chance = _fixed_point(counts.interior_chance), risk
    cdef uint8_t kind = _kind_of(chance, INTERIOR)
    cdef int uncertain = counts.interior if kind == INTERIOR else 0
    cdef uint16_t lowest = chance if uncertain else <uint16_t>CERTAIN
    cdef const Part* part
    cdef const CellBox* box
    cdef unsigned ring
    simd.fill_as_interior(&features.planes, known.state, kind, chance)
    memset(features.risk_counts, 0, RISK_BUCKETS)
    for index in range(counts.part_count):
        part = &counts.parts[index]
        for place in range(part.component.box_count):
            box, chance = &part.component.boxes[place], _fixed_point(part.chances[place])
            kind = _kind_of(chance, FRONTIER)
            risk = chance if kind == FRONTIER else 0
            lowest = min(lowest, chance if chance else <uint16_t>CERTAIN)
            uncertain += box.size if kind == FRONTIER else 0
            features.risk_counts[risk % RISK_BUCKETS] += (kind == FRONTIER) & (box.size == 1)
            ring = box.ring
            while ring:
                cell = box.centre + known.offsets[lowest_bit(ring)]
                ring &= ring - 1
                planes.kind[cell], planes.risk[cell], planes.wall[cell] = kind, risk, chance
    if opened:
        planes.kind[opened], planes.risk[opened], planes.wall[opened] = OPEN, 0, 0
    features.lowest, features.uncertain = lowest, uncertain
    simd.derive_planes(&features.planes, &features.edges, &features.corners)


cdef inline uint16_t _fixed_point(double chance) noexcept nogil:
    """Only what is proved becomes 0 or CERTAIN."""
    cdef int rounded = <int>(chance * 65536 + 0.5)
    return min(max(rounded, <int>(chance != 0)), CERTAIN - <int>(chance != 1))


cdef inline uint8_t _kind_of(uint16_t chance, uint8_t otherwise) noexcept nogil:
    return <uint8_t>SAFE if chance == 0 else <uint8_t>MINE if chance == CERTAIN else otherwise


cdef inline void _leave_out_untouched_corners(
    const InputPlanes* planes, const Knowledge* known
) noexcept nogil:
    """They are all alike, and a board feature counts them."""
    cdef int corner, cell
    for corner in range(4):
        cell = cell_at(known, (corner >> 1) * (known.height - 1), (corner & 1) * (known.width - 1))
        if planes.kind[cell] == INTERIOR and planes.around[cell] == CORNER:
            planes.selected[cell], planes.deep[cell] = False, True


cdef inline bint _list_selected(Features* features) noexcept nogil:
    """Returns whether all fit."""
    return simd.list_selected(&features.planes, features.cells, MOST_CELLS, &features.count)


cdef void _list_near_focus(Features* features, const Knowledge* known) noexcept nogil:
    cdef int middle_row = row_of(known, features.focus), middle_col = col_of(known, features.focus)
    cdef int row, col
    features.count = 0
    for row in range(max(middle_row - NEAR, 0), min(middle_row + NEAR + 1, known.height)):
        for col in range(max(middle_col - NEAR, 0), min(middle_col + NEAR + 1, known.width)):
            features.cells[features.count] = cell_at(known, row, col)
            features.count += features.planes.selected[cell_at(known, row, col)]


cdef void _extract_cells(
    Features* features, const ModelCount* counts, bint clues_for_all
) noexcept nogil:
    """The clue features are costly: unless `clues_for_all`, only likely next moves get them."""
    cdef const InputPlanes* planes = &features.planes
    cdef uint8_t* dense
    cdef Py_ssize_t index, cell, count = features.count, useful_safe = 0, chosen = 0
    cdef uint16_t wanting_clues[MOST_CELLS]
    cdef int32_t roots[MOST_CELLS]
    cdef uint16_t risk
    cdef bint is_safe
    for index in range(count):
        planes.place[features.cells[index]] = index + 1
    simd.extract_cell_features(planes, features.cells, count, features.lowest, features.per_cell)
    for index in range(count):
        cell, dense = features.cells[index], &features.per_cell[index].dense[0]
        planes.place[cell] = 0
        risk = planes.risk[cell]
        is_safe = risk == 0
        dense[inputs.DENSE_LINKED_CELLS] = _cells_with_risk(features, risk) * (not is_safe)
        # In 16 bits, -risk is 1 less the risk.
        dense[inputs.DENSE_OPPOSITE_CELLS] = _cells_with_risk(features, -risk) * (not is_safe)
        useful_safe += is_safe
        wanting_clues[chosen] = index
        chosen += clues_for_all | is_safe | (dense[inputs.DENSE_NEAR_SAFEST] > NEAR_ENOUGH_TO_GUESS)
    simd.add_clue_features(planes, features.cells, wanting_clues, chosen, features.per_cell)
    features.useful_safe = useful_safe
    risk = _fixed_point(counts.interior_chance)
    add_region_features(
        &features.run_list, planes, risk, features.cells, count, roots, features.per_cell,
        features.board,
    )


cdef inline uint8_t _cells_with_risk(const Features* features, uint16_t risk) noexcept nogil:
    return LINKED_SCALE * min(features.risk_counts[risk % RISK_BUCKETS], <int>MOST_LINKED)


cdef void _extract_board(
    Features* features, const Knowledge* known, const ModelCount* counts
) noexcept nogil:
    cdef uint16_t second = CERTAIN, lowest = CERTAIN, risk
    cdef int index
    for index in range(features.count):
        risk = features.planes.risk[features.cells[index]] - 1  # A safe cell wraps to the top.
        second = min(second, max(lowest, risk))
        lowest = min(lowest, risk)

    cdef double bits = rough_log2(counts.layouts)
    cdef bint has_interior = counts.interior and 0 < counts.interior_chance < 1
    cdef double interior = counts.interior if has_interior else 0
    cdef double density = counts.interior_chance if has_interior else 0
    cdef double cube = density * density * density, blank = 1 - density
    cdef double frontier = features.uncertain - interior
    cdef float* board = features.board
    board[inputs.BOARD_NARROWNESS] = 4.0 / (1 + min(known.height, known.width))
    board[inputs.BOARD_HAS_SAFE] = features.useful_safe > 0
    board[inputs.BOARD_SAFE_CELLS] = min(features.useful_safe, 8) * 0.25
    board[inputs.BOARD_LOWEST_RISK] = 6 * min(features.lowest / 65536.0, 0.6)
    board[inputs.BOARD_SECOND_RISK] = 4 * min(second / 65536.0, 0.6)
    if features.useful_safe:
        board[inputs.BOARD_LOWEST_RISK_NOW] = board[inputs.BOARD_SECOND_RISK_NOW] = 0
    else:
        board[inputs.BOARD_LOWEST_RISK_NOW] = board[inputs.BOARD_LOWEST_RISK]
        board[inputs.BOARD_SECOND_RISK_NOW] = board[inputs.BOARD_SECOND_RISK]
    board[inputs.BOARD_DENSITY] = 4 * density
    board[inputs.BOARD_INTERIOR_CELLS] = squash(interior / 400)
    board[inputs.BOARD_INTERIOR_MINES] = squash(interior * density / 80)
    board[inputs.BOARD_INTERIOR_3_MINE_PATTERNS] = squash(interior * cube / 3)
    board[inputs.BOARD_INTERIOR_7_MINE_PATTERNS] = squash(interior * cube * cube * density * 100)
    board[inputs.BOARD_SMALL_INTERIOR] = 16 / (16 + interior)
    board[inputs.BOARD_TINY_INTERIOR] = 2 / (1 + interior)
    board[inputs.BOARD_FEW_INTERIOR_MINES] = 2 / (1 + interior * density)
    board[inputs.BOARD_LOG_LAYOUTS] = squash(bits / 250)
    board[inputs.BOARD_FEW_LAYOUTS] = 16 / (8 + bits)
    board[inputs.BOARD_VERY_FEW_LAYOUTS] = 2 / (1 + bits)
    board[inputs.BOARD_EDGE_CELLS] = squash(features.edges / 60.0)
    board[inputs.BOARD_EDGE_3_MINE_PATTERNS] = squash(features.edges * cube * 2)
    board[inputs.BOARD_CORNER_CELLS] = min(features.corners, 6) * 0.5
    board[inputs.BOARD_CORNER_BLANKS] = min(features.corners, 2) * blank * blank * blank * blank
    board[inputs.BOARD_FRONTIER_CELLS] = squash(frontier / 40)
    board[inputs.BOARD_FEW_FRONTIER_CELLS] = 8 / (4 + frontier)
