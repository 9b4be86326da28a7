"""ZiNi: the clicks, flags and chords of a greedy player who knows the board."""

from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport calloc, free, malloc

from deminer._kernel.core.base.interrupt cimport Poller, check_interrupt
from deminer._kernel.core.boards.planes cimport has


cdef enum:
    # A cell's kind. The border has none.
    MINE = 1
    ZERO = 2
    LONE = 4  # a number that no opening reaches
    RIM = 8  # a number that an opening reaches
    NUMBER = LONE | RIM
    SAFE = ZERO | NUMBER
    # Its state.
    DONE = 16  # open, or flagged
    LISTED = 32
    COUNTED = 64
    CHORDED = 128

    # Premiums are stored with this added, which leaves 0 for the cells that have none.
    EVEN = 16


# Cells are numbered column by column, inside a border, so that the lowest number wins a tie.
ctypedef struct ZiniPlayer:
    uint8_t* cells  # the kind and state of each
    int[8] around  # from a cell to each neighbour
    int32_t* opening  # the zeros and rim of the opening in hand
    uint8_t* tree  # node n is the greater of 2n and 2n + 1; the premiums are its leaves
    int leaves
    Poller poller


cdef int count_zini(Planes planes) except -1 nogil:
    return play_zini(planes, NULL)


cdef int play_zini(Planes planes, uint8_t* chorded) except -1 nogil:
    cdef int row, col, clicks
    cdef int size = (planes.height + 2) * (planes.width + 2)
    cdef ZiniPlayer player
    player.poller.work = 0
    player.leaves = 1
    while player.leaves < size:
        player.leaves *= 2
    player.cells = <uint8_t*>calloc(size, 1)
    player.tree = <uint8_t*>calloc(player.leaves, 2)
    player.opening = <int32_t*>malloc(sizeof(int32_t) * planes.height * planes.width)
    try:
        if not (player.cells and player.tree and player.opening):
            with gil:
                raise MemoryError
        lay_out(&player, planes)
        set_premiums(&player, size)
        clicks = play(&player, size)
        for row in range(planes.height if chorded else 0):
            for col in range(planes.width):
                chorded[row * planes.width + col] = (
                    player.cells[(col + 1) * (planes.height + 2) + row + 1] >= CHORDED
                )
        return clicks
    finally:
        free(player.cells)
        free(player.tree)
        free(player.opening)


cdef int lay_out(ZiniPlayer* player, Planes planes) except -1 nogil:
    cdef int column = planes.height + 2
    cdef int row, col, bit
    player.around[:] = [-column - 1, -column, -column + 1, -1, 1, column - 1, column, column + 1]
    for col in range(planes.width):
        for row in range(planes.height):
            check_interrupt(&player.poller, 1)
            bit = row * planes.stride + col
            player.cells[(col + 1) * column + row + 1] = (
                MINE if has(planes.mines, bit)
                else ZERO if has(planes.zeros, bit)
                else LONE if has(planes.lone, bit)
                else RIM
            )
    return 0


cdef int set_premiums(ZiniPlayer* player, int size) except -1 nogil:
    cdef uint8_t* cells = player.cells
    cdef uint8_t* premiums = player.tree + player.leaves
    cdef int cell, k, kind, premium
    for cell in range(size):
        check_interrupt(&player.poller, 2)
        if cells[cell] & NUMBER:
            premium = EVEN - 2 + (cells[cell] == LONE)
            for k in range(8):
                kind = cells[cell + player.around[k]]
                premium += (kind == LONE) - (kind == MINE)
            premiums[cell] += premium
        elif cells[cell] == ZERO:
            for k in range(list_opening(player, cell)):
                if cells[player.opening[k]] & ZERO:
                    cells[player.opening[k]] |= COUNTED
                else:
                    premiums[player.opening[k]] += 1
    for k in range(player.leaves - 1, 0, -1):
        player.tree[k] = max(player.tree[2 * k], player.tree[2 * k + 1])
    return 0


cdef int play(ZiniPlayer* player, int size) except -1 nogil:
    cdef uint8_t* cells = player.cells
    cdef int clicks = 0, next_plain = 0
    while True:
        check_interrupt(&player.poller, 64)
        if player.tree[1] >= EVEN:
            clicks += chord(player, best_cell(player))
            continue
        while cells[next_plain] & DONE or not cells[next_plain] & (ZERO | LONE):
            next_plain += 1
            if next_plain == size:
                return clicks
        reveal(player, next_plain)
        clicks += 1


cdef int chord(ZiniPlayer* player, int cell) except -1 nogil:
    """Open the cell, flag around it and chord it. Returns the clicks that this takes."""
    cdef int k, other, clicks = 1
    if not player.cells[cell] & DONE:
        reveal(player, cell)
        clicks += 1
    for k in range(8):
        other = cell + player.around[k]
        if player.cells[other] == MINE:
            player.cells[other] |= DONE
            adjust_around(player, other, 1)
            clicks += 1
        elif player.cells[other] & SAFE and not player.cells[other] & DONE:
            reveal(player, other)
    player.cells[cell] |= CHORDED
    return clicks


cdef int reveal(ZiniPlayer* player, int cell) except -1 nogil:
    cdef int k
    if player.cells[cell] & LONE:
        adjust_around(player, cell, -1)  # Its own premium loses a lone cell and saves a click.
    elif player.cells[cell] & RIM:
        adjust(player, cell, 1)
    else:
        # The rim loses an opening. Where it was covered it saves a click, which evens that out.
        for k in range(list_opening(player, cell)):
            check_interrupt(&player.poller, 1)
            if player.cells[player.opening[k]] & DONE:
                adjust(player, player.opening[k], -1)
            player.cells[player.opening[k]] |= DONE
    player.cells[cell] |= DONE
    return 0


cdef int list_opening(ZiniPlayer* player, int zero) except -1 nogil:
    cdef uint8_t* cells = player.cells
    cdef int k, cell, other, head = 0, count = 1
    player.opening[0] = zero
    cells[zero] |= LISTED
    while head < count:
        check_interrupt(&player.poller, 4)
        cell = player.opening[head]
        head += 1
        if cells[cell] & ZERO:
            for k in range(8):
                other = cell + player.around[k]
                if cells[other] and not cells[other] & LISTED:
                    cells[other] |= LISTED
                    player.opening[count] = other
                    count += 1
    for k in range(count):
        cells[player.opening[k]] ^= LISTED
    return count


cdef inline int best_cell(const ZiniPlayer* player) noexcept nogil:
    cdef int node = 1
    while node < player.leaves:
        node = 2 * node + (player.tree[2 * node] != player.tree[node])
    return node - player.leaves


cdef inline void adjust_around(ZiniPlayer* player, int cell, int change) noexcept nogil:
    cdef int k
    for k in range(8):
        if player.cells[cell + player.around[k]] & NUMBER:
            adjust(player, cell + player.around[k], change)


cdef inline void adjust(ZiniPlayer* player, int cell, int change) noexcept nogil:
    cdef uint8_t* tree = player.tree
    cdef int node = player.leaves + cell
    cdef uint8_t best
    tree[node] += change
    while node > 1:
        best = max(tree[node], tree[node ^ 1])
        node >>= 1
        if tree[node] == best:
            break
        tree[node] = best
