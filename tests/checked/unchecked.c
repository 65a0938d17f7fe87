#include "unchecked.h"

HD_KERNEL void set_unchecked(hd_view1_i32 view, int32_t value) { hd_at(view, hd_global_id(0)) = value; }

hd_status launch_unchecked(hd_queue *queue, void (*kernel)(hd_view1_i32, int32_t), hd_view1_i32 view, int32_t value) {
    return hd_launch(queue, hd_range_of(view), kernel, view, value);
}
