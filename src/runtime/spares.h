// Freed blocks that a queue keeps for its own later results. The queue is in order, so those need no event between
// them, which would cost most of a launch's time.
#pragma once

#include "runtime/blocks.h"

typedef struct {
    hd_block *newest;
    size_t count, bytes;
} hd_spares;

// Each takes the queue's order itself.
hd_block *hd_spares_take(hd_queue *queue, size_t bytes);    // a live block of HD_DEVICE, or NULL
hd_status hd_spares_keep(hd_queue *queue, hd_block *block); // one that is marked as freed. The pool may get it instead
void hd_spares_release(hd_queue *queue);
