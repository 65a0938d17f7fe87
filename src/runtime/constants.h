// Takes the values of HD_CONSTANT variables to kernels.
#pragma once

#include "runtime/queue.h"

// For a kernel that hd_module_prepare has loaded, between hd_queue_begin and hd_queue_end.
hd_status hd_constants_attach(hd_queue *queue, const hd_kernel_record *kernel, hd_launch_block *block);

// For a queue that is being destroyed, and has no work left.
void hd_constants_release(hd_queue *queue);
