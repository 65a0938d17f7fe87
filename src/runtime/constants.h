#pragma once

#include "runtime/queue.h"

hd_status hd_constants_attach(hd_queue *queue, const hd_kernel_record *kernel, hd_launch_block *block);
void hd_constants_release(hd_queue *queue);
