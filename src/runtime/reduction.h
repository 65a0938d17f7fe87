// The launch of a kernel with reductions.
#pragma once

#include "runtime/queue.h"

// The block holds the arguments, and the shape as hd_apply_shape left it.
hd_status hd_launch_reduction(hd_queue *queue, const hd_kernel_record *kernel, const hd_signature *signature,
                              const hd_function *function, hd_launch_block *block);
