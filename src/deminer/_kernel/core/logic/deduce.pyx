"""The one-clue and two-clue rules, driven by work lists."""

from libc.stdint cimport uint64_t

from deminer._kernel.core.base.adjacency cimport (
    pack_flags, ring_size, ring_to_stencil, stencil_to_ring
)
from deminer._kernel.core.base.bits cimport lowest_bit
from deminer._kernel.core.logic.knowledge cimport prove_mine, prove_safe
from deminer._kernel.core.simd.dispatch cimport simd


cdef enum:
    CENTRE = 18  # the middle of a stencil of 5x5 cells
    CLUES_WORTH_A_SWEEP = 12  # changed ones, and one more for each tile


cdef bint deduce_singles(Knowledge* known) noexcept nogil:
    cdef int clue, need, room
    cdef unsigned ring
    while known.changed_count:
        known.changed_count -= 1
        clue = known.changed[known.changed_count]
        ring = known.around[clue]
        need = known.need[clue]
        room = ring_size(ring)
        if need == 0:
            _prove_safe(known, clue, ring)
        elif need == room:
            _prove_mines(known, clue, ring)
        elif 0 < need < room:
            known.live[clue] = 1
            known.unpaired[known.unpaired_count] = clue
            known.unpaired_count += 1 - known.listed[clue]
            known.listed[clue] = 1
        else:
            known.conflict = clue
            return False
    return True


cdef bint deduce_pairs(Knowledge* known) noexcept nogil:
    # After a conflict the sweep has changed nothing, and the work lists find a clue to blame.
    if is_worth_a_sweep(known) and not simd.sweep(known, NULL):
        return True
    return _deduce_pairs(known, False)


cdef bint is_worth_a_sweep(const Knowledge* known) noexcept nogil:
    cdef int tiles = known.tiling.down * known.tiling.across
    return known.changed_count > CLUES_WORTH_A_SWEEP + tiles and not is_a_strip(known)


cdef bint deduce_until_safe(Knowledge* known) noexcept nogil:
    return _deduce_pairs(known, True)


cdef inline bint _deduce_pairs(Knowledge* known, bint until_safe) noexcept nogil:
    cdef int clue
    while deduce_singles(known):
        while not known.changed_count:
            if not known.unpaired_count or until_safe and known.safe_count:
                return True
            known.unpaired_count -= 1
            clue = known.unpaired[known.unpaired_count]
            known.listed[clue] = 0
            if known.live[clue]:
                _pair_up(known, clue)
    return False


cdef void prove_ring(Knowledge* known, int centre, unsigned ring, bint mines) noexcept nogil:
    if mines:
        _prove_mines(known, centre, ring & known.around[centre])
    else:
        _prove_safe(known, centre, ring & known.around[centre])


cdef inline void _prove_safe(Knowledge* known, int centre, unsigned ring) noexcept nogil:
    while ring:
        prove_safe(known, centre + known.offsets[lowest_bit(ring)])
        ring &= ring - 1


cdef inline void _prove_mines(Knowledge* known, int centre, unsigned ring) noexcept nogil:
    while ring:
        prove_mine(known, centre + known.offsets[lowest_bit(ring)])
        ring &= ring - 1


cdef void _pair_up(Knowledge* known, int clue) noexcept nogil:
    """Apply the first partner that proves something.

    If one clue needs as many more mines than another as it has cells of its own, those cells are
    mines and the other's own cells are safe. Two clues prove nothing else that one does not.
    """
    cdef int corner = clue - 2 * known.stride - 2, row, place, other, excess
    cdef unsigned ring = known.around[clue], own, others
    cdef uint64_t cells = ring_to_stencil(ring) << CENTRE, partners = 0, other_cells
    for row in range(5):
        partners |= <uint64_t>(pack_flags(known.live + corner + row * known.stride) & 31) << 8 * row
    partners &= ~(<uint64_t>1 << CENTRE)
    while partners:
        place = lowest_bit(partners)
        partners &= partners - 1
        other = corner + (place >> 3) * known.stride + (place & 7)
        other_cells = ring_to_stencil(known.around[other]) << place
        own = stencil_to_ring((cells & ~other_cells) >> CENTRE)
        others = stencil_to_ring((other_cells & ~cells) >> place)
        excess = known.need[clue] - known.need[other]
        if ((excess == ring_size(own)) | (-excess == ring_size(others))) & ((own | others) != 0):
            prove_ring(known, clue, own, excess == ring_size(own))
            prove_ring(known, other, others, excess != ring_size(own))
            if known.live[clue]:  # Unchanged, and its other partners have yet to be tried.
                known.unpaired[known.unpaired_count] = clue
                known.unpaired_count += 1
                known.listed[clue] = 1
            return
