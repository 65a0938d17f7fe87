// Ranges and work-groups, against the limits of a kernel on a device.
#pragma once

#include "runtime/backend.h"

#include <heddle/launch.h>

// Checks the shape, and puts it into the block. A range that is empty leaves a size of 0 there.
hd_status hd_apply_shape(const hd_shape *shape, hd_device *device, const hd_function *function, hd_launch_block *block);

// Whether the kernel reduces over a range. Any groups that it then has are the compiler's, and not the program's.
static inline bool hd_is_chunked(const hd_function *function) { return function->traits->pack_items; }
hd_status hd_size_chunk_group(hd_device *device, const hd_function *function, size_t *items);

hd_status hd_answer_query(hd_device *device, const hd_function *function, hd_query query, size_t *answer);
