// The runtime's own copies.
#pragma once

#include "runtime/queue.h"

// As hd_copy, but once and now, even if the queue is recording. It stands between hd_queue_begin and hd_queue_end.
hd_status hd_copy_unrecorded(hd_queue *queue, void *to, const void *from, size_t bytes);

// Finishes the queue's copies to these bytes of plain memory, which only the checked CPU leaves unfinished.
hd_status hd_await_plain(hd_queue *queue, const void *memory, size_t bytes);
