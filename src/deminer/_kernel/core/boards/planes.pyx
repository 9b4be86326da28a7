"""A board as strings of bits."""

cimport cython
from libc.stdlib cimport calloc, free, malloc

from deminer._kernel.core.base.bits cimport count_bits, lowest_bit
from deminer._kernel.core.simd.dispatch cimport simd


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

    cdef bint load(self, const uint8_t* mask) noexcept nogil:
        return simd.pack_cells(mask, self.height, self.width, self.mines)

    cdef void classify(self) noexcept nogil:
        cdef Py_ssize_t k
        self.spread(self.mines, self.zeros)
        for k in range(self.words):
            self.zeros[k] ^= self.inside[k]
        self.spread(self.zeros, self.lone)
        for k in range(self.words):
            self.lone[k] ^= self.inside[k] ^ self.mines[k]

    cdef void spread(self, const uint64_t* plane, uint64_t* out) noexcept nogil:
        cdef uint64_t* wide = self._widened
        cdef Py_ssize_t k
        cdef int stride = self.stride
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
        return self._count_openings() + self.count_cells(self.lone)

    cdef int _count_openings(self) noexcept nogil:
        # The groups less their holes, their Euler number, are their outer corners less their inner
        # ones, of those that face up and left. A hole has a gap that is closed above and, no
        # earlier, one closed below. Most small boards have no such pair, and need no joining.
        cdef const uint64_t* zeros = self.zeros
        cdef uint64_t here, left, above, below, exposed
        cdef uint64_t roofed = 0, roof_carry = 0, floor_carry = 0
        cdef int k, stride = self.stride, corners = 0
        for k in range(self.words):
            here, left = zeros[k], shifted(zeros + k, -1)
            above, below = shifted(zeros + k, -stride), shifted(zeros + k, stride)
            exposed = ~shifted(zeros + k, -stride - 1)
            corners += count_bits(exposed & here & ~(left | above))
            corners -= count_bits(exposed & left & above)
            roofed |= ends_of_closed_gaps(here, left, above, &roof_carry)
            if (roofed != 0) & (ends_of_closed_gaps(here, left, below, &floor_carry) != 0):
                return self.count_groups(zeros)
        return corners


cdef inline uint64_t ends_of_closed_gaps(
    uint64_t cells, uint64_t left, uint64_t cover, uint64_t* carry
) noexcept nogil:
    """The cells that end a gap after another cell, where all of the gap is in `cover`.

    `left` is the cells moved on by one. A carry runs through each gap, and on into the next word.
    """
    cdef uint64_t gaps = cover & ~cells, total = gaps + (gaps & left) + carry[0]
    carry[0] = total < gaps
    return cells & total
