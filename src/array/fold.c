// Folds over any axes, as a few over one. Each of those folds chunks, and then their results: so a long sum errs as a
// pairwise one does.
#include "array/core.h"

enum {
    CPU_ITEM_ELEMENTS = 1 << 15,
    LEAST_CPU_ROWS = 256, // of a chunk, so that its result is small beside it
    WARP = 32,
    LEAST_GPU_SPAN = 32,
    MOST_GPU_SPAN = 4096,
    GPU_ITEMS_PER_UNIT = 4096,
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

void hd_cut_into_chunks(const hd_array *x, fold_job *job) {
    uint64_t length = (uint64_t)job->length, inner = (uint64_t)job->inner, span;
    if (hd_is_on_cpu(x)) {
        span = hd_max(CPU_ITEM_ELEMENTS / inner, LEAST_CPU_ROWS);
    } else {
        uint64_t items = (uint64_t)hd_queue_device(x->queue)->compute_units * GPU_ITEMS_PER_UNIT;
        uint64_t wanted = hd_max(items / inner / (uint64_t)job->outer, hd_divide_up(WARP, inner));
        span = hd_min(hd_max(hd_divide_up(length, wanted > WARP ? hd_round_up(wanted, WARP) : wanted), LEAST_GPU_SPAN),
                      MOST_GPU_SPAN);
    }
    job->span = (int64_t)span;
    job->chunks = (int64_t)hd_max(1, hd_divide_up(length, span));
}

// Of `out`, the job takes only the memory.
static bool fold_length(fold_kind kind, hd_dtype dtype, fold_job job, const hd_array *out) {
    HAS_TEMPORARIES;
    hd_cut_into_chunks(out, &job);
    job.is_interleaved = true;
    const hd_array *parts =
        job.chunks == 1 ? out : TEMPORARY(hd_empty_list(hd_home_of(out), out->dtype, out->size * job.chunks));
    if (!parts) return false;
    job.out = parts->data;
    hd_shape range = hd_fold_range(out, &job);
    if (!hd_went_well(out->queue, hd_launch(out->queue, range, hd_fold_tables[dtype]->folds[kind], job))) return false;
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
