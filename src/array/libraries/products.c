// Brings a matrix product to the form that BLAS takes. A matrix whose rows lie along memory is its transpose there, so
// the operands change places.
#include "array/libraries/libraries.h"

// OpenBLAS takes a call for each matrix, and one thread for a small one. Heddle's kernel is slower on each thread, but
// shares a batch among them.
static bool suits_own_kernel(hd_queue *queue, const blas_product *job) {
    static const int64_t most_multiplications[] = {0, 256, 32L * 32 * 32, 64L * 64 * 64};
    uint64_t threads = hd_min(hd_queue_device(queue)->compute_units, (uint64_t)job->count);
    return job->count > 1 && job->rows * job->columns <= most_multiplications[hd_min(threads, 3)] / job->depth;
}

static bool describe(const hd_array *x, blas_matrix *out) {
    int64_t rows = x->shape[x->rank - 2], columns = x->shape[x->rank - 1];
    int64_t down = rows > 1 ? x->strides[x->rank - 2] : columns, across = columns > 1 ? x->strides[x->rank - 1] : 1;
    bool is_transposed = across != 1 || down < columns;
    *out = (blas_matrix){x->data, is_transposed, .leading = is_transposed ? across : down};
    if (out->leading > INT32_MAX || (uintptr_t)x->data % hd_dtype_bytes(x->dtype)) return false;
    return !is_transposed || ((down == 1 || rows == 1) && across >= rows);
}

static hd_array batch_of(const hd_array *x) {
    hd_array batch = *x;
    batch.rank -= 2;
    return batch;
}

static bool multiply_batches(const hd_array *out, const hd_array *a, const hd_array *b, blas_product job) {
    hd_array batches[] = {batch_of(out), batch_of(b), batch_of(a)};
    loop plan;
    hd_plan_loop(&plan, (const hd_array *[]){&batches[0], &batches[1], &batches[2]}, 3);
    job.count = plan.axes[0].extent;
    job.left.batch_stride = plan.axes[0].strides[1];
    job.right.batch_stride = plan.axes[0].strides[2];
    // A stack of rows times one matrix is one product.
    if (!job.left.batch_stride && !job.right.is_transposed &&
        job.right.batch_stride == job.columns * job.right.leading && job.columns * job.count <= INT32_MAX)
        job.columns *= job.count, job.count = 1;
    if (job.count > INT32_MAX) return false;
    if (hd_is_on_cpu(out) && suits_own_kernel(out->queue, &job)) return false;

    int64_t bytes = (int64_t)hd_dtype_bytes(job.dtype);
    for (int64_t i = 0; i < hd_outer_size(&plan, 1); i++) {
        blas_product part = job;
        part.out += hd_outer_offset(&plan, 1, 0, i) * bytes;
        part.left.data += hd_outer_offset(&plan, 1, 1, i) * bytes;
        part.right.data += hd_outer_offset(&plan, 1, 2, i) * bytes;
        if (!(hd_is_on_cpu(out) ? hd_openblas_multiply : hd_cublas_multiply)(out->queue, &part)) return false;
    }
    return true;
}

outcome hd_multiply_by_library(const hd_array *out, const hd_array *a, const hd_array *b) {
    blas_product job = {out->dtype, .rows = b->shape[b->rank - 1], .columns = a->shape[a->rank - 2],
                        .depth = a->shape[a->rank - 1], .out = out->data};
    if (hd_dtype_kind(out->dtype) < KIND_FLOAT || !job.depth || (job.rows | job.columns | job.depth) > INT32_MAX ||
        hd_library_is_recording_(out->queue) || !hd_array_library_(out->queue, USE_PRODUCTS))
        return DECLINED;
    HAS_TEMPORARIES;
    if (!describe(b, &job.left)) {
        if (job.columns == 1) return DECLINED; // the copy would cost what the product does
        b = TEMPORARY(hd_as_aligned(b, hd_dtype_bytes(b->dtype)));
    }
    if (!describe(a, &job.right)) a = TEMPORARY(hd_as_aligned(a, hd_dtype_bytes(a->dtype)));
    if (!a || !b) return FAILED;
    return describe(b, &job.left) && describe(a, &job.right) && multiply_batches(out, a, b, job) ? DONE : DECLINED;
}
