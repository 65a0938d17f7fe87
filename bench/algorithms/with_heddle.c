#include "../peers/heddle_queue.h"
#include "works.h"

HD_KERNEL static void sum(const float *x, HD_SUM(float) total) { *total += x[hd_global_id(0)]; }

HD_KERNEL static void dot(const float *x, const float *y, HD_SUM(float) total) {
    *total += x[hd_global_id(0)] * y[hd_global_id(0)];
}

HD_KERNEL static void dot_double(const double *x, const double *y, HD_SUM(double) total) {
    *total += x[hd_global_id(0)] * y[hd_global_id(0)];
}

HD_KERNEL static void argmax(const float *x, HD_ARGMAX(place) best) {
    hd_keep_max(best, x[hd_global_id(0)], hd_global_id(0));
}

bool peer_has(algorithm which, bool is_random) {
    (void)which, (void)is_random;
    return true;
}

double peer_time(const job *on) {
    peer_begin_timing();
    switch (on->which) {
    case SUM: hd_launch(queue, hd_range(on->n), sum, on->first, on->out); break;
    case DOT: hd_launch(queue, hd_range(on->n), dot, on->first, on->second, on->out); break;
    case DOT_DOUBLE: hd_launch(queue, hd_range(on->n), dot_double, on->first, on->second, on->out); break;
    case ARGMAX: hd_launch(queue, hd_range(on->n), argmax, on->first, on->out); break;
    case SCAN: hd_inclusive_scan(queue, (uint32_t *)on->out, (uint32_t *)on->first, on->n); break;
    case SCAN_FLOAT: hd_inclusive_scan(queue, (float *)on->out, (float *)on->first, on->n); break;
    case SORT: hd_sort(queue, (uint32_t *)on->first, on->n); break;
    case SORT_PAIRS: hd_sort_by_key(queue, (uint64_t *)on->first, (uint64_t *)on->second, on->n); break;
    }
    return peer_end_timing();
}
