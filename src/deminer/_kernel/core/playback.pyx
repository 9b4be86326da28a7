"""Plays mouse events on a board. `pure/playback.py` states the rules."""

from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, int8_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from deminer._kernel.core.base.interrupt cimport Poller, check_interrupt
from deminer._kernel.core.boards.field cimport (
    FLAG, HIDDEN, READY, WON, Field, field_chord, field_flag, field_over, field_reset, field_reveal,
    field_slots
)


cdef enum:  # The columns, kinds and effects of `_kernel/mouse.py`.
    KIND = 1
    X = 2
    Y = 3

    LEFT_DOWN = 2
    LEFT_UP = 3
    RIGHT_DOWN = 4
    RIGHT_UP = 5
    MIDDLE_UP = 7
    EARLY_FLAG = 8
    SHIFT_LEFT_DOWN = 13
    SWITCH_MARKS = 14

    NOTHING = 0
    REVEALED = 1
    FLAGGED = 2
    CHORDED = 3
    CHORDED_IN_VAIN = 4
    UNMARKED = 5

    OFF_BOARD = -1  # in place of a cell


ctypedef struct ClickCounter:  # a game, the state of the mouse, and the clicks so far
    Field field
    bint marks, left_chords  # the player's settings
    bint left_held, right_held, shifted
    bint spent  # The left button has chorded, so its release does nothing.
    bint idle  # The right press did nothing, so it may be half of a chord.
    int64_t left, right, double_clicks
    int64_t opening, found  # the clicks that opened cells, and the mines that have had a flag
    uint8_t* marked  # by cell: whether it has a question mark
    int32_t* found_in  # the last round in which each mine had a flag
    int32_t round  # Forgetting the clicks starts a new one.


def play(
    const uint8_t[:, ::1] mask,
    const int64_t[:, ::1] events,
    int8_t[:, ::1] cells,
    uint8_t[::1] effects,
    int64_t square,
    bint marks,
    bint left_chords,
):
    """Write the last position and each event's effect, and return the counts."""
    cdef int32_t height = mask.shape[0], width = mask.shape[1], cell, mines = 0
    cdef size_t size = <size_t>height * width, slots = field_slots(height, width)
    cdef int32_t* memory = <int32_t*>calloc((slots + size) * sizeof(int32_t) + 2 * size, 1)
    if memory == NULL:
        raise MemoryError
    cdef const uint8_t* mined = &mask[0, 0]
    cdef ClickCounter player
    memset(&player, 0, sizeof(ClickCounter))
    player.marks, player.left_chords, player.round = marks, left_chords, 1
    player.found_in = memory + slots
    player.marked = <uint8_t*>(player.found_in + size)

    cdef Poller poller = Poller(0)
    cdef Py_ssize_t played = 0
    cdef int64_t kind, x, y, last_x = OFF_BOARD, last_y = OFF_BOARD
    cdef double path = 0, across, down
    try:
        with nogil:
            for cell in range(height * width):
                mines += mined[cell]
            field_over(&player.field, height, width, &cells[0, 0], player.marked + size, memory)
            field_reset(&player.field, mined, mines)
            while played < events.shape[0] and player.field.state < WON:
                check_interrupt(&poller, 8)
                kind, x, y = events[played, KIND], events[played, X], events[played, Y]
                cell = OFF_BOARD
                if 0 <= x < width * square and 0 <= y < height * square and kind != SWITCH_MARKS:
                    cell = y // square * width + x // square
                effects[played] = take(&player, kind, cell)
                played += 1
                if player.field.state == READY:
                    if not player.field.flags:
                        forget_clicks(&player)
                elif cell != OFF_BOARD:
                    if last_x != OFF_BOARD:
                        across, down = x - last_x, y - last_y
                        path += sqrt(across * across + down * down)
                    last_x, last_y = x, y
    finally:
        free(memory)
    clicks = player.left, player.right, player.double_clicks, player.opening + player.found
    return player.field.state, played, *clicks, player.found, path


cdef inline void forget_clicks(ClickCounter* player) noexcept nogil:
    player.left = player.right = player.double_clicks = player.found = 0
    player.idle = False
    player.round += 1


cdef inline int take(ClickCounter* player, int64_t kind, int32_t cell) noexcept nogil:
    cdef int effect = NOTHING
    if (kind == LEFT_DOWN or kind == SHIFT_LEFT_DOWN) and not player.left_held:
        player.left_held, player.spent, player.shifted = True, False, kind != LEFT_DOWN
    elif kind == LEFT_UP and player.left_held:
        player.left_held = False
        effect = release_left(player, cell)
    elif kind == RIGHT_DOWN and not player.right_held:
        player.right_held = True
        if not player.left_held:
            effect = click_right(player, cell)
    elif kind == RIGHT_UP and player.right_held:
        if player.left_held:
            effect, player.spent = chord_with_both(player, cell), True
        player.right_held = player.idle = False
    elif kind == MIDDLE_UP:
        effect = chord(player, cell)
    elif kind == EARLY_FLAG and cell != OFF_BOARD and player.field.cells[cell] == HIDDEN:
        player.marked[cell] = False
        effect = click_right(player, cell)
    elif kind == SWITCH_MARKS:
        player.marks = not player.marks
    return effect


cdef int release_left(ClickCounter* player, int32_t cell) noexcept nogil:
    cdef Field* field = &player.field
    if player.right_held or player.shifted:
        return chord_with_both(player, cell)
    if player.spent:
        return NOTHING
    if player.left_chords and cell != OFF_BOARD and field.cells[cell] >= 0:
        return chord(player, cell)
    player.left += 1
    if cell == OFF_BOARD or not field_reveal(field, cell // field.width, cell % field.width):
        return NOTHING
    player.opening += not field.mask[cell]
    return REVEALED


cdef int click_right(ClickCounter* player, int32_t cell) noexcept nogil:
    cdef Field* field = &player.field
    player.right += 1
    if cell == OFF_BOARD or field.cells[cell] >= 0:
        player.idle = True
        return NOTHING
    if player.marked[cell]:
        player.marked[cell] = False
        return UNMARKED
    player.marked[cell] = field.cells[cell] == FLAG and player.marks
    if field.mask[cell] and player.found_in[cell] != player.round:
        player.found_in[cell] = player.round
        player.found += 1
    field_flag(field, cell // field.width, cell % field.width)
    return FLAGGED


cdef int chord_with_both(ClickCounter* player, int32_t cell) noexcept nogil:
    player.right -= player.idle
    player.idle = False
    return chord(player, cell)


cdef int chord(ClickCounter* player, int32_t cell) noexcept nogil:
    cdef Field* field = &player.field
    player.double_clicks += cell != OFF_BOARD
    if cell == OFF_BOARD or not field_chord(field, cell // field.width, cell % field.width):
        return CHORDED_IN_VAIN
    player.opening += 1
    return CHORDED
