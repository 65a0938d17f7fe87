// What a queue's kernels print, and the assertions that they fail. A queue gets its buffers at the first launch of a
// kernel that has either. All but the last call need the queue's `order` lock.
#pragma once

#include "runtime/queue.h"

// It gives the same address each time, and queues no work after the first. So a recorded launch can be replayed.
hd_status hd_messages_attach(hd_queue *queue, hd_launch_block *block);

// The next two are for a queue that has its buffers, and whose work has been waited for. They call the driver only if a
// kernel has left something, and then show it even if the device has failed.

// Writes printf's output to stdout, and each newly failed assertion to stderr.
hd_status hd_messages_show(hd_queue *queue);

// Does the same, and moves all failed assertions into `failures`, which is otherwise left empty.
hd_status hd_messages_collect(hd_queue *queue, hd_message *failures);

void hd_messages_release(hd_queue *queue);
