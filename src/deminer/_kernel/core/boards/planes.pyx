"""A board as strings of bits."""

cimport cython
from libc.stdlib cimport calloc, free, malloc

from deminer._kernel.core.base.adjacency cimport pack_flags
from deminer._kernel.core.base.bits cimport count_bits, lowest_bit


cdef enum:
    PLANES = 6


@cython.final
cdef class Planes:
    """Bit planes for boards of one shape. One thread uses it at a time."""

    def __cinit__(self, int height, int width):
        self.height = height
        self.width = width
        self.stride = width + 1
        self.words = (height * self.stride + 63) // 64
        cdef size_t margin = (2 * self.stride + 2) // 64 + 2
        cdef size_t pitch = margin + self.words
        cdef size_t most_runs = <size_t>height * (self.stride // 2)
        self._memory = <uint64_t*>calloc(PLANES * pitch + margin, sizeof(uint64_t))
        self.edges = <int32_t*>malloc(2 * most_runs * sizeof(int32_t))
        self.parents = <int32_t*>malloc(most_runs * sizeof(int32_t))
        if not (self._memory and self.edges and self.parents):
            raise MemoryError
        self.inside = self._memory + margin
        self.mines = self.inside + pitch
        self.zeros = self.mines + pitch
        self.lone = self.zeros + pitch
        self.spare = self.lone + pitch
        self._widened = self.spare + pitch

        cdef int k, row, bit
        for k in range(self.words):
            self.inside[k] = ~0ULL
        self.inside[self.words - 1] >>= 64 * self.words - height * self.stride
        for row in range(height):
            bit = row * self.stride + width
            self.inside[bit >> 6] ^= 1ULL << (bit & 63)

    def __dealloc__(self):
        free(self._memory)
        free(self.edges)
        free(self.parents)

    cdef void load(self, const uint8_t* mask) noexcept nogil:
        self.pack(mask, self.mines)

    cdef void classify(self) noexcept nogil:
        cdef int k
        self.spread(self.mines, self.zeros)
        for k in range(self.words):
            self.zeros[k] ^= self.inside[k]
        self.spread(self.zeros, self.lone)
        for k in range(self.words):
            self.lone[k] ^= self.inside[k] ^ self.mines[k]

    cdef void pack(self, const uint8_t* cells, uint64_t* plane) noexcept nogil:
        cdef int width = self.width
        cdef const uint8_t* end = cells + self.height * width
        cdef uint64_t bits, word = 0
        cdef int left, taken, filled = 0
        while cells < end:
            left = width
            while left:
                taken = min(left, 32)
                bits = gather(cells, taken, end)
                cells += taken
                left -= taken
                word |= bits << filled
                taken += left == 0  # The spare column.
                filled += taken
                if filled >= 64:
                    plane[0] = word
                    plane += 1
                    filled -= 64
                    word = bits >> (taken - filled)
        if filled:
            plane[0] = word

    cdef void spread(self, const uint64_t* plane, uint64_t* out) noexcept nogil:
        cdef uint64_t* wide = self._widened
        cdef int k, stride = self.stride
        for k in range(self.words):
            wide[k] = shifted(plane + k, -1) | plane[k] | shifted(plane + k, 1)
        for k in range(self.words):
            out[k] = self.inside[k] & (
                shifted(wide + k, -stride) | wide[k] | shifted(wide + k, stride)
            )

    cdef int count_cells(self, const uint64_t* plane) noexcept nogil:
        cdef int k, count = 0
        for k in range(self.words):
            count += count_bits(plane[k])
        return count

    cdef int count_groups(self, const uint64_t* plane) noexcept nogil:
        cdef int32_t* edges = self.edges
        cdef int32_t* parents = self.parents
        cdef int k, count = 0, stride = self.stride
        cdef uint64_t changes
        for k in range(self.words):
            changes = plane[k] ^ shifted(plane + k, -1)
            while changes:
                edges[count] = 64 * k + lowest_bit(changes)
                count += 1
                changes &= changes - 1
        cdef int runs = count // 2
        self.runs = runs

        # Each run joins those of the row above that it touches. It stays the root meanwhile.
        cdef int run, other, root, above = 0, groups = runs
        for run in range(runs):
            parents[run] = run
            while edges[2 * above + 1] + stride < edges[2 * run]:
                above += 1
            other = above
            while edges[2 * other] + stride <= edges[2 * run + 1]:
                root = root_of(parents, other)
                groups -= root != run
                parents[root] = run
                other += 1
        return groups

    cdef int bbbv(self) noexcept nogil:
        self.classify()
        return self.count_groups(self.zeros) + self.count_cells(self.lone)


cdef inline uint64_t gather(const uint8_t* cells, int count, const uint8_t* end) noexcept nogil:
    """Up to 32 bytes of 0 and 1 as bits. Nothing is read from `end` on."""
    cdef uint64_t bits = 0
    cdef int k
    if end - cells < 32:
        for k in range(count):
            bits |= <uint64_t>cells[k] << k
        return bits
    for k in range(4):
        bits |= <uint64_t>pack_flags(cells + 8 * k) << (8 * k)
    return bits & ((1ULL << count) - 1)
