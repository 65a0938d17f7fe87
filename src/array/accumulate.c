// Running sums and products. Where the other axes give too few items, chunks start from the running totals of the
// chunks before.
#include "array/core.h"

enum { CPU_ITEMS_PER_THREAD = 2, GPU_ITEMS_PER_UNIT = 1024, LONG_ROW = 64, LEAST_GPU_SPAN = 32, MOST_GPU_SPAN = 4096 };

static bool fills_device(const hd_array *x, const fold_job *job, uint64_t lanes) {
    uint64_t units = hd_queue_device(x->queue)->compute_units;
    if (!hd_is_on_cpu(x)) return (uint64_t)(job->outer * job->inner) * lanes >= units * GPU_ITEMS_PER_UNIT;
    return units == 1 ||
           (uint64_t)job->outer * hd_divide_up((uint64_t)job->inner, CPU_COLUMNS) >= units * CPU_ITEMS_PER_THREAD;
}

// The items of the sub-group that is to take each chunk, or 0 if single items are.
static size_t count_row_lanes(fold_kind kind, const fold_job *job, const hd_array *out) {
    void (*kernel)(fold_job) = hd_fold_tables[out->dtype]->scan_rows;
    size_t lanes = 0;
    if (kind == FOLD_SUM && kernel && job->inner == 1 && job->length >= LONG_ROW && !hd_is_on_cpu(out))
        hd_kernel_query(out->queue, kernel, HD_QUERY_SUBGROUP_SIZE, &lanes);
    return lanes;
}

// Short enough for several waves of items.
static int64_t gpu_span(const hd_array *x, const fold_job *job) {
    uint64_t items = 4 * (uint64_t)hd_queue_device(x->queue)->compute_units * GPU_ITEMS_PER_UNIT;
    uint64_t chunks = hd_divide_up(items, (uint64_t)(job->outer * job->inner));
    return (int64_t)hd_min(hd_max(hd_divide_up((uint64_t)job->length, chunks), LEAST_GPU_SPAN), MOST_GPU_SPAN);
}

static void cut(fold_job *job, const hd_array *out, size_t lanes) {
    job->span = hd_is_on_cpu(out) ? hd_cpu_span(job) : gpu_span(out, job);
    if (lanes) job->span *= (int64_t)lanes;
    if (fills_device(out, job, hd_max(lanes, 1))) job->span = job->length;
    job->chunks = (int64_t)hd_divide_up((uint64_t)job->length, (uint64_t)job->span);
}

static bool scan_chunks(fold_kind kind, fold_job job, const hd_array *out, size_t lanes) {
    const fold_table *table = hd_fold_tables[out->dtype];
    job.out = out->data;
    hd_shape range =
        lanes ? hd_grid(hd_range(1, (size_t)job.chunks, (size_t)job.outer), hd_range(lanes)) : hd_fold_range(out, &job);
    return hd_went_well(out->queue, hd_launch(out->queue, range, lanes ? table->scan_rows : table->scans[kind], job));
}

// `out` may be the input.
static bool scan(fold_kind kind, fold_job job, const hd_array *out) {
    if (kind == FOLD_SUM && job.outer * job.inner == 1 && hd_dtype_kind(out->dtype) != KIND_COMPLEX)
        return hd_went_well(out->queue, hd_inclusive_scan_(out->queue, out->data, job.in, hd_dtype_element(out->dtype),
                                                           (size_t)job.length));
    size_t lanes = count_row_lanes(kind, &job, out);
    cut(&job, out, lanes);
    if (job.chunks == 1) return scan_chunks(kind, job, out, lanes);

    HAS_TEMPORARIES;
    const hd_array *totals = TEMPORARY(hd_empty_list(hd_home_of(out), out->dtype, job.outer * job.chunks * job.inner));
    if (!totals) return false;
    job.beside = totals->data;
    return hd_fold_chunks(kind, out->dtype, job, totals) &&
           scan(kind, (fold_job){.in = totals->data, .outer = job.outer, .length = job.chunks, .inner = job.inner},
                totals) &&
           scan_chunks(kind, job, out, lanes);
}

hd_array *hd_array_accumulate(hd_statistic statistic, const hd_array *x, int64_t axis) {
    if (!hd_is_placed(x) || !hd_check_axis(&axis, x->rank)) return NULL;
    if (statistic != HD_STAT_SUM && statistic != HD_STAT_PROD)
        return hd_refuse(HD_ERROR_ARGUMENT, "hd_array_accumulate takes HD_STAT_SUM or HD_STAT_PROD, and not %d",
                         (int)statistic);
    HAS_TEMPORARIES;
    const hd_array *in = TEMPORARY(hd_as_dense(TEMPORARY(hd_as_dtype(x, hd_total_dtype(x->dtype)))));
    if (!in) return NULL;
    hd_array *out = in == x ? hd_empty_as(hd_home_of(x), x->dtype, x->rank, x->shape, x) : hd_array_retain(in);
    if (!out || !out->size) return out;
    return hd_result_if(out, scan(statistic == HD_STAT_SUM ? FOLD_SUM : FOLD_PROD, hd_fold_job(in, 1ULL << axis), out));
}
