// Counting the elements of each bin, and adding up runs of them.
#include "array/kernels/tables.h"

HD_KERNEL void hd_array_count_bins(uint32_t *counts, const int64_t *bins, int64_t length, int64_t bin_count) {
    int64_t row = (int64_t)hd_global_id(1), span = (length - 1) / (int64_t)hd_global_size(1) + 1;
    int64_t end = (row + 1) * span < length ? (row + 1) * span : length;
    counts += row * bin_count;
    for (int64_t i = row * span + (int64_t)hd_global_id(0); i < end; i += (int64_t)hd_global_size(0)) {
        if ((uint64_t)bins[i] >= (uint64_t)bin_count) continue;
#if HD_ARCH_CPU
        counts[bins[i]]++;
#else
        hd_atomic_add(&counts[bins[i]], 1);
#endif
    }
}

#define DEFINE_SUM_RUNS(type, bits)                                                                  \
    HD_KERNEL void hd_array_sum_runs_##bits(void *sums, const void *values, const int64_t *starts) { \
        size_t run = hd_global_id(0);                                                                \
        type sum = 0;                                                                                \
        for (int64_t i = starts[run]; i < starts[run + 1]; i++) sum += ((const type *)values)[i];    \
        ((type *)sums)[run] = sum;                                                                   \
    }
DEFINE_SUM_RUNS(float, 32)
DEFINE_SUM_RUNS(double, 64)
