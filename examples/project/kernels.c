// The one file that needs heddle-cc.
#include "kernels.h"

HD_KERNEL void square(double *values) { values[hd_global_id(0)] *= values[hd_global_id(0)]; }

hd_status launch_square(hd_queue *queue, size_t count, double *values) {
    return hd_launch(queue, hd_range(count), square, values);
}
