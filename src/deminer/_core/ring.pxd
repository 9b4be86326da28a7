# The circular queue of every flood.
#
# It keeps a count, because head and tail alone cannot tell full from empty. A flood marks an item
# as it enters, so that none is in the queue twice, and that bounds the capacity it needs.

from libc.stdint cimport int32_t


ctypedef struct Ring:
    int32_t* slots  # the caller's memory
    int32_t capacity
    int32_t head
    int32_t count


cdef inline Ring ring_over(int32_t* slots, int32_t capacity) noexcept nogil:
    cdef Ring ring
    ring.slots = slots
    ring.capacity = capacity
    ring.head = ring.count = 0
    return ring


cdef inline void ring_push(Ring* ring, int32_t item) noexcept nogil:
    cdef int32_t tail = ring.head + ring.count
    ring.slots[tail - ring.capacity if tail >= ring.capacity else tail] = item
    ring.count += 1


cdef inline int32_t ring_pop(Ring* ring) noexcept nogil:
    cdef int32_t item = ring.slots[ring.head]
    ring.count -= 1
    # An empty ring starts over, so that memory which it does not need is never touched.
    ring.head = 0 if ring.count == 0 or ring.head + 1 == ring.capacity else ring.head + 1
    return item
