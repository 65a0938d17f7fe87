// Folds over any axes, as a few over one. Each of those folds chunks, and then their results: so a long sum errs as a
// pairwise one does.
#include "array/core.h"

enum {
    CPU_ITEM_ELEMENTS = 1 << 15,
    LEAST_CPU_ROWS = 256, // of a chunk, so that its result is small beside it
    GPU_COLUMNS = 64,     // side by side in a group, unless the length leaves it items for more
    LEAST_LANE_ELEMENTS = 8,
    MOST_LANE_ELEMENTS = 64,
};

const fold_table *const hd_fold_tables[] = {HD_FOR_DTYPES(HD_TABLE_OF, hd_folds_)};

hd_dtype hd_total_dtype(hd_dtype dtype) {
    if (hd_dtype_kind(dtype) >= KIND_FLOAT) return dtype;
    return hd_dtype_kind(dtype) == KIND_UNSIGNED ? HD_UINT64 : HD_INT64;
}

static hd_dtype folded_dtype(fold_kind kind, hd_dtype dtype) {
    if (kind == FOLD_FIRST_EQUAL) return HD_INT64;
    return kind == FOLD_SUM || kind == FOLD_PROD ? hd_total_dtype(dtype) : dtype;
}

// What combines the results of a fold's parts.
static fold_kind sequel_of(fold_kind kind) {
    if (kind == FOLD_FIRST_EQUAL) return FOLD_MIN;
    return kind == FOLD_DEVIATIONS ? FOLD_SUM : kind;
}

fold_job hd_fold_job(const hd_array *x, uint64_t along) {
    int order[MAX_RANK];
    hd_order_axes(x, order);
    fold_job job = {.in = x->data, .outer = 1, .length = 1, .inner = 1};
    for (int place = 0; place < x->rank; place++) {
        int64_t *kept = job.length == 1 ? &job.outer : &job.inner;
        *(along >> order[place] & 1 ? &job.length : kept) *= x->shape[order[place]];
    }
    return job;
}

hd_shape hd_fold_range(const hd_array *x, fold_job *job) {
    if (!hd_is_on_cpu(x)) return hd_range((size_t)job->inner, (size_t)job->chunks, (size_t)job->outer);
    uint64_t elements =
        hd_min((uint64_t)job->inner, CPU_COLUMNS) * hd_max(1, hd_min((uint64_t)job->span, (uint64_t)job->length));
    job->batch = (int64_t)hd_divide_up(CPU_ITEM_ELEMENTS, elements);
    return hd_range(hd_divide_up((uint64_t)job->inner, CPU_COLUMNS), (size_t)job->chunks,
                    hd_divide_up((uint64_t)job->outer, (uint64_t)job->batch));
}

int64_t hd_cpu_span(const fold_job *job) {
    return (int64_t)hd_max(CPU_ITEM_ELEMENTS / (uint64_t)job->inner, LEAST_CPU_ROWS);
}

// A group's sides are powers of two, and these count their bits.

static unsigned bits_for(uint64_t count) { return (unsigned)__builtin_ctzll(hd_power_of_two_from(count)); }

static unsigned count_group_bits(const hd_array *x) {
    return bits_for(hd_min(hd_queue_device(x->queue)->max_group_size, MOST_FOLD_ITEMS) + 1) - 1;
}

static unsigned count_lane_bits(const hd_array *x, int64_t span, int64_t inner) {
    unsigned all = count_group_bits(x), taken = (unsigned)hd_min(bits_for(hd_min((uint64_t)inner, GPU_COLUMNS)), all);
    return (unsigned)hd_min(bits_for(hd_divide_up((uint64_t)span, LEAST_LANE_ELEMENTS)), all - taken);
}

static hd_shape arrange_groups(const hd_array *x, fold_job *job) {
    unsigned all = count_group_bits(x), lanes = count_lane_bits(x, job->span, job->inner);
    unsigned columns = (unsigned)hd_min(bits_for((uint64_t)job->inner), all - lanes);
    job->column_bits = (int)columns;
    job->lane_bits = (int)lanes;
    return hd_grid(hd_range(hd_divide_up((uint64_t)job->inner, 1ULL << columns), (size_t)job->chunks,
                            hd_divide_up((uint64_t)job->outer, 1ULL << (all - lanes - columns))),
                   hd_range((size_t)1 << all, 1, 1));
}

bool hd_fold_chunks(fold_kind kind, hd_dtype dtype, fold_job job, const hd_array *parts) {
    job.out = parts->data;
    hd_shape shape = hd_is_on_cpu(parts) ? hd_fold_range(parts, &job) : arrange_groups(parts, &job);
    return hd_went_well(parts->queue, hd_launch(parts->queue, shape, hd_fold_tables[dtype]->folds[kind], job));
}

// Of even chunks, which start where a group's loads are aligned.
static int64_t gpu_span(const hd_array *x, const fold_job *job) {
    uint64_t length = hd_max((uint64_t)job->length, 1), lanes = 1ULL << count_lane_bits(x, job->length, job->inner);
    return (int64_t)hd_round_up(hd_divide_up(length, hd_divide_up(length, lanes * MOST_LANE_ELEMENTS)), lanes);
}

// Of `out`, the job takes only the memory.
static bool fold_length(fold_kind kind, hd_dtype dtype, fold_job job, const hd_array *out) {
    HAS_TEMPORARIES;
    job.span = hd_is_on_cpu(out) ? hd_cpu_span(&job) : gpu_span(out, &job);
    job.chunks = (int64_t)hd_max(1, hd_divide_up((uint64_t)job.length, (uint64_t)job.span));
    const hd_array *parts =
        job.chunks == 1 ? out : TEMPORARY(hd_empty_list(hd_home_of(out), out->dtype, out->size * job.chunks));
    if (!parts || !hd_fold_chunks(kind, dtype, job, parts)) return false;
    fold_job sequel = {.in = parts->data, .outer = job.outer, .length = job.chunks, .inner = job.inner};
    return parts == out || fold_length(sequel_of(kind), out->dtype, sequel, out);
}

// Of the axes, those that lie together in memory, and innermost. In an empty array all do.
static uint64_t innermost_run(const hd_array *x, uint64_t axes) {
    if (!x->size) return axes;
    int order[MAX_RANK];
    hd_order_axes(x, order);
    uint64_t run = 0;
    for (int place = x->rank - 1; place >= 0; place--) {
        int d = order[place];
        if (x->shape[d] == 1) continue;
        if (axes >> d & 1)
            run |= 1ULL << d;
        else if (run)
            break;
    }
    return run;
}

hd_array *hd_fold(fold_kind kind, const hd_array *x, uint64_t axes, const hd_array *beside) {
    HAS_TEMPORARIES;
    x = TEMPORARY(hd_as_dense(x));
    if (!x) return NULL;
    uint64_t run = innermost_run(x, axes);
    int64_t shape[MAX_RANK];
    for (int d = 0; d < x->rank; d++) shape[d] = run >> d & 1 ? 1 : x->shape[d];
    hd_array *out = TEMPORARY(hd_empty_as(hd_home_of(x), folded_dtype(kind, x->dtype), x->rank, shape, x));
    if (!out) return NULL;
    if (out->size) {
        fold_job job = hd_fold_job(x, run);
        if (beside) {
            beside = TEMPORARY(hd_spread(beside, out));
            if (!beside) return NULL;
            job.beside = beside->data;
        }
        if (!fold_length(kind, x->dtype, job, out)) return NULL;
    }
    return innermost_run(out, axes & ~run) ? hd_fold(sequel_of(kind), out, axes & ~run, NULL) : hd_array_retain(out);
}
