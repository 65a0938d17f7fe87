// What the rest of the public layer does with a queue that is recording.
#pragma once

#include "runtime/queue.h"

#include <heddle/graph.h>

// These need the queue's order, and work that has been validated.
hd_status hd_recording_add_launch(hd_queue *queue, const hd_kernel_record *kernel, const hd_function *function,
                                  const hd_launch_block *block);
hd_status hd_recording_add_copy(hd_queue *queue, void *to, const void *from, size_t bytes, bool needs_host);
hd_status hd_recording_add_constant(hd_queue *queue, const void *constant, const void *value, size_t bytes);
hd_status hd_recording_add_graph(hd_queue *queue, hd_graph *inner);
hd_scratch *hd_recording_scratch(hd_queue *queue);

// For a call that cannot be recorded. HD_OK unless the queue is recording; otherwise hd_record_end will fail too.
hd_status hd_recording_refuse(hd_queue *queue, const char *call, const char *cure);

// For a queue that is being destroyed. A recording that has not ended becomes its error.
void hd_recording_abandon(hd_queue *queue);

void hd_graphs_after_fork(void);
