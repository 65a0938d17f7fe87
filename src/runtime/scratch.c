#include "runtime/scratch.h"

#include "runtime/pool.h"
#include "runtime/queue.h"

static hd_status give_back(hd_queue *queue, hd_scratch_use use) {
    hd_block *block = queue->scratch.blocks[use];
    queue->scratch.blocks[use] = NULL;
    if (!block || queue->device->forked) return HD_OK;
    hd_blocks_lock();
    block->state = HD_BLOCK_FREED;
    hd_blocks_unlock();
    if (!hd_queue_is_idle(queue)) return hd_pool_give_after(block, queue->stream);
    hd_pool_give(block);
    return HD_OK;
}

hd_status hd_scratch_reserve(hd_queue *queue, hd_scratch_use use, size_t bytes, void **memory, bool *is_new) {
    hd_block **block = &queue->scratch.blocks[use];
    *is_new = !*block || (*block)->bytes < bytes;
    if (*is_new) {
        TRY(give_back(queue, use));
        hd_status status = hd_pool_take(queue->device, HD_DEVICE, bytes, block);
        if (status != HD_OK) return hd_prefix_error(status, "it needs %zu bytes of scratch memory", bytes);
    }
    *memory = (*block)->address;
    return HD_OK;
}

void hd_scratch_release(hd_queue *queue) {
    for (hd_scratch_use use = 0; use < HD_SCRATCH_USES; use++) hd_queue_record(queue, give_back(queue, use));
}
