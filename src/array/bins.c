// What histograms are made of.
#include "array/core.h"

// Items that count into one row wait for each other, so there are as many rows as repay their own sum.
static size_t count_rows(const hd_array *bins, int64_t bin_count) {
    size_t length = (size_t)bins->size, units = hd_queue_device(bins->queue)->compute_units;
    size_t worthwhile = hd_min(4 * units, length / hd_max(4 * (uint64_t)bin_count, 4096));
    return hd_max(worthwhile, length / UINT32_MAX + 1);
}

hd_array *hd_array_count_bins_(const hd_array *bins, int64_t bin_count) {
    HAS_TEMPORARIES;
    bins = TEMPORARY(hd_as_packed(bins));
    if (!bins) return NULL;
    hd_queue *queue = bins->queue;
    size_t rows = count_rows(bins, bin_count);
    size_t items = hd_is_on_cpu(bins) ? 1 : hd_max(256, hd_min((size_t)bins->size, 1 << 18) / rows / 256 * 256);
    const hd_array *counts =
        TEMPORARY(hd_empty_as(hd_home_of(bins), HD_UINT32, 2, (int64_t[]){(int64_t)rows, bin_count}, NULL));
    if (!hd_clear(counts) || !hd_went_well(queue, hd_launch(queue, hd_range(items, rows), hd_array_count_bins,
                                                            counts->data, bins->data, bins->size, bin_count)))
        return NULL;
    return hd_as_dtype(TEMPORARY(hd_array_reduce(HD_STAT_SUM, counts, 1, &(int64_t){0}, false)), HD_INT64);
}

hd_array *hd_array_sum_runs_(const hd_array *values, const hd_array *starts) {
    HAS_TEMPORARIES;
    values = TEMPORARY(hd_as_packed(values));
    starts = TEMPORARY(hd_as_packed(starts));
    hd_array *sums = values && starts ? hd_empty_list(hd_home_of(values), values->dtype, starts->size - 1) : NULL;
    if (!sums) return NULL;
    void (*kernel)(void *, const void *, const int64_t *) =
        sums->dtype == HD_FLOAT32 ? hd_array_sum_runs_32 : hd_array_sum_runs_64;
    return hd_result_if(sums, hd_went_well(sums->queue, hd_launch(sums->queue, hd_range((size_t)sums->size), kernel,
                                                                  sums->data, values->data, starts->data)));
}
