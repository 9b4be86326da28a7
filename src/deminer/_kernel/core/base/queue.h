/* The circular queue of the breadth-first flood fills.
 *
 * It keeps a count, because head and tail alone cannot tell full from empty. A flood marks an item
 * as it enters, so that none is in the queue twice, and that bounds the capacity it needs.
 */
#ifndef DEMINER_QUEUE_H
#define DEMINER_QUEUE_H

#include <stdint.h>

typedef struct {
    int32_t *slots; /* the caller's memory */
    int32_t capacity, head, count;
} Queue;

static inline Queue queue_over(int32_t *slots, int32_t capacity) {
    return (Queue){slots, capacity, 0, 0};
}

static inline void queue_push(Queue *queue, int32_t item) {
    const int32_t tail = queue->head + queue->count++;
    queue->slots[tail >= queue->capacity ? tail - queue->capacity : tail] = item;
}

static inline int32_t queue_pop(Queue *queue) {
    const int32_t item = queue->slots[queue->head];
    queue->count--;
    queue->head = queue->head + 1 == queue->capacity ? 0 : queue->head + 1;
    return item;
}

#endif
