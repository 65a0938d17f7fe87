#include "runtime/scratch.h"

#include "runtime/graphs/recording.h"
#include "runtime/pool.h"

// `user` is the queue that may still work on it, or NULL.
static hd_status give_back(hd_block **kept, hd_queue *user) {
    hd_block *block = *kept;
    *kept = NULL;
    if (!block || block->device->forked) return HD_OK;
    hd_blocks_lock();
    block->state = HD_BLOCK_FREED;
    hd_blocks_unlock();
    if (user) return hd_queue_give_to_pool(user, block);
    hd_pool_give(block);
    return HD_OK;
}

static void outgrow(hd_scratch *scratch, hd_block **kept) {
    (*kept)->next = scratch->outgrown;
    scratch->outgrown = *kept;
    *kept = NULL;
}

hd_status hd_scratch_reserve(hd_queue *queue, hd_scratch_use use, size_t bytes, void **memory, bool *is_new) {
    hd_scratch *scratch = queue->recording ? hd_recording_scratch(queue) : &queue->scratch;
    hd_block **block = &scratch->blocks[use];
    *is_new = !*block || (*block)->bytes < bytes;
    if (*is_new) {
        if (*block && queue->recording) outgrow(scratch, block);
        TRY(give_back(block, queue));
        hd_status status = hd_pool_take(queue->device, HD_DEVICE, bytes, block);
        if (status != HD_OK) return hd_prefix_error(status, "it needs %zu bytes of scratch memory", bytes);
    }
    *memory = (*block)->address;
    return HD_OK;
}

void hd_scratch_release(hd_queue *queue) {
    for (hd_scratch_use use = 0; use < HD_SCRATCH_USES; use++)
        hd_queue_record(queue, give_back(&queue->scratch.blocks[use], queue));
}

void hd_scratch_discard(hd_scratch *scratch) {
    for (hd_scratch_use use = 0; use < HD_SCRATCH_USES; use++) give_back(&scratch->blocks[use], NULL);
    while (scratch->outgrown) {
        hd_block *block = scratch->outgrown;
        scratch->outgrown = block->next;
        give_back(&block, NULL);
    }
}
