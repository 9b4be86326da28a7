# The circular queue of the breadth-first flood fills.
#
# It keeps a count, because head and tail alone cannot tell full from empty. A flood marks an item
# as it enters, so that none is in the queue twice, and that bounds the capacity it needs.

from libc.stdint cimport int32_t


ctypedef struct Queue:
    int32_t* slots  # the caller's memory
    int32_t capacity
    int32_t head
    int32_t count


cdef inline Queue queue_over(int32_t* slots, int32_t capacity) noexcept nogil:
    cdef Queue queue
    queue.slots = slots
    queue.capacity = capacity
    queue.head = queue.count = 0
    return queue


cdef inline void queue_push(Queue* queue, int32_t item) noexcept nogil:
    cdef int32_t tail = queue.head + queue.count
    queue.slots[tail - queue.capacity if tail >= queue.capacity else tail] = item
    queue.count += 1


cdef inline int32_t queue_pop(Queue* queue) noexcept nogil:
    cdef int32_t item = queue.slots[queue.head]
    queue.count -= 1
    # An empty queue starts over, so that memory which it does not need is never touched.
    queue.head = 0 if queue.count == 0 or queue.head + 1 == queue.capacity else queue.head + 1
    return item
