// From a file that is built without --checked.
#pragma once

#include <heddle.h>

HD_KERNEL void set_unchecked(hd_view1_i32 view, int32_t value);
hd_status launch_unchecked(hd_queue *queue, void (*kernel)(hd_view1_i32, int32_t), hd_view1_i32 view, int32_t value);
