# The circular queue of the breadth-first flood fills. The header says more.

from libc.stdint cimport int32_t


cdef extern from "base/queue.h" nogil:
    ctypedef struct Queue:
        int32_t* slots
        int32_t capacity, head, count

    Queue queue_over(int32_t* slots, int32_t capacity) noexcept
    void queue_push(Queue* queue, int32_t item) noexcept
    int32_t queue_pop(Queue* queue) noexcept
