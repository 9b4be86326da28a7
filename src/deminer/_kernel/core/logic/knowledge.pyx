"""Sets up and copies what a player knows."""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from deminer._kernel.core.base.workspace cimport out_of_memory, take
from deminer._kernel.core.simd.dispatch cimport simd


cdef enum:
    PLANES = 5
    LISTS = 4


cdef int allocate(Knowledge* known, int height, int width) except -1 nogil:
    cdef int stride = width + 2, direction, place
    cdef int size = ((height + 4) * stride + 32 + 63) & ~63  # Planes are read by the vector.
    cdef size_t planes_and_lists = size * (PLANES + LISTS * sizeof(int32_t))
    cdef Tiling tiling
    memset(&tiling, 0, sizeof(Tiling))
    cdef size_t tiles = plan_tiling(&tiling, height, width)
    known.state = <uint8_t*>calloc(1, planes_and_lists + sizeof(Tiling) + tiles)
    if known.state == NULL:
        out_of_memory()
    known.height, known.width, known.stride, known.size = height, width, stride, size
    for direction in range(8):
        place = direction + (direction >= 4)
        known.offsets[direction] = (place // 3 - 1) * stride + place % 3 - 1
    _place_planes(known)
    known.changed = <int32_t*>(known.listed + size)
    known.unpaired = known.changed + size
    known.safe = known.unpaired + size
    known.marks = known.safe + size
    known.tiling = <Tiling*>(known.marks + size)
    place_tiles(&tiling, known.tiling + 1)
    known.tiling[0] = tiling
    return 0


cdef void deallocate(Knowledge* known) noexcept nogil:
    free(known.state)
    known.state = NULL


cdef void load(
    Knowledge* known, const int8_t* cells, int mines, bint trust_flags
) noexcept nogil:
    simd.load_position(known, cells, mines, trust_flags)


cdef void copy(Knowledge* target, const Knowledge* source) noexcept nogil:
    memcpy(target.state, source.state, PLANES * <size_t>source.size)
    memcpy(target.changed, source.changed, source.changed_count * sizeof(int32_t))
    memcpy(target.unpaired, source.unpaired, source.unpaired_count * sizeof(int32_t))
    memcpy(target.safe, source.safe, source.safe_count * sizeof(int32_t))
    target.changed_count = source.changed_count
    target.unpaired_count = source.unpaired_count
    target.safe_count = source.safe_count
    target.undecided = source.undecided
    target.mines_left = source.mines_left
    target.opened = source.opened
    target.conflict = source.conflict


cdef int branch(Knowledge* target, const Knowledge* source, Workspace* work) except -1 nogil:
    cdef size_t size = PLANES * <size_t>source.size
    target[0] = source[0]
    target.state = <uint8_t*>memcpy(take(work, size), source.state, size)
    _place_planes(target)
    return 0


cdef inline void _place_planes(Knowledge* known) noexcept nogil:
    known.around = known.state + known.size
    known.need = <int8_t*>known.around + known.size
    known.live = <uint8_t*>known.need + known.size
    known.listed = known.live + known.size
