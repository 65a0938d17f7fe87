// Device memory that a queue keeps for its own work. The queue is in order, so one piece of work after another may use
// the same bytes at once, which a block from the pool would not allow. Recorded work gets its graph's instead.
#pragma once

#include "runtime/blocks.h"

typedef enum { HD_SCRATCH_ALGORITHM, HD_SCRATCH_REDUCTION, HD_SCRATCH_COUNTERS, HD_SCRATCH_USES } hd_scratch_use;

typedef struct {
    hd_block *blocks[HD_SCRATCH_USES];
    hd_block *outgrown; // a graph's: its earlier steps go on using them
} hd_scratch;

// These need the queue's order. Memory that is not new holds what the last work of that use left in it.
hd_status hd_scratch_reserve(hd_queue *queue, hd_scratch_use use, size_t bytes, void **memory, bool *is_new);
void hd_scratch_release(hd_queue *queue);

// For a graph's, which no work uses any more.
void hd_scratch_discard(hd_scratch *scratch);
