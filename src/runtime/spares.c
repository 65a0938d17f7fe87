#include "runtime/spares.h"

#include "runtime/checked/checked.h"
#include "runtime/pool.h"
#include "runtime/queue.h"

enum { MOST_SPARES = 32, SPARE_SHARE = 16 }; // of the device's memory

static hd_block *unlink_spare(hd_spares *spares, hd_block **link) {
    hd_block *block = *link;
    *link = block->next;
    spares->count--;
    spares->bytes -= block->capacity;
    return block;
}

hd_block *hd_spares_take(hd_queue *queue, size_t bytes) {
    pthread_mutex_lock(&queue->order);
    hd_block **link = &queue->spares.newest;
    while (*link && !hd_pool_suits(*link, bytes)) link = &(*link)->next;
    hd_block *block = *link ? unlink_spare(&queue->spares, link) : NULL;
    pthread_mutex_unlock(&queue->order);
    if (!block) return NULL;
    hd_blocks_lock();
    block->bytes = bytes;
    block->state = HD_BLOCK_LIVE;
    hd_blocks_unlock();
    return block;
}

static hd_status release_oldest(hd_queue *queue) {
    hd_block **link = &queue->spares.newest;
    while ((*link)->next) link = &(*link)->next;
    hd_block *block = unlink_spare(&queue->spares, link);
    return queue->device->forked ? HD_OK : hd_queue_give_to_pool(queue, block);
}

hd_status hd_spares_keep(hd_queue *queue, hd_block *block) {
    size_t most_bytes = queue->device->info.memory_bytes / SPARE_SHARE;
    if (block->space != HD_DEVICE || block->capacity > most_bytes || hd_queue_is_idle(queue) || hd_checks_are_on())
        return hd_queue_give_to_pool(queue, block);
    hd_spares *spares = &queue->spares;
    hd_status status = HD_OK;
    pthread_mutex_lock(&queue->order);
    block->next = spares->newest;
    *spares = (hd_spares){block, spares->count + 1, spares->bytes + block->capacity};
    while (status == HD_OK && (spares->count > MOST_SPARES || spares->bytes > most_bytes))
        status = release_oldest(queue);
    pthread_mutex_unlock(&queue->order);
    return status;
}

void hd_spares_release(hd_queue *queue) {
    pthread_mutex_lock(&queue->order);
    while (queue->spares.newest) hd_queue_record(queue, release_oldest(queue));
    pthread_mutex_unlock(&queue->order);
}
