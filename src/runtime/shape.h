// Ranges and work-groups, against the limits of a kernel on a device.
#pragma once

#include "runtime/backend.h"

#include <heddle/launch.h>

// Checks the shape, and puts it into the block. A range that is empty leaves a size of 0 there.
hd_status hd_apply_shape(const hd_shape *shape, hd_device *device, const hd_function *function, hd_launch_block *block);

hd_status hd_answer_query(hd_device *device, const hd_function *function, hd_query query, size_t *answer);
