#include "kernels.h"

#include <assert.h>

HD_CONSTANT int offset;

HD_KERNEL void count_one(int *counter) { ++*counter; }

HD_KERNEL void count_down_from(int *values, int first) {
    assert(first >= 0);
    values[hd_global_id(0)] = first + offset - (int)hd_global_id(0);
}

HD_KERNEL void reverse_groups(int *values) {
    HD_LOCAL int tile[GROUP];
    tile[hd_local_id(0)] = values[hd_global_id(0)];
    hd_barrier();
    values[hd_global_id(0)] = tile[GROUP - 1 - hd_local_id(0)];
}

HD_KERNEL void sum_table(table values, HD_SUM(int) sum) { *sum += hd_at(values, hd_global_id(1), hd_global_id(0)); }
