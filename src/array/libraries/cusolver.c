// Factorisations by cuSOLVER. Many small matrices go to its batched routines, and others one by one.
#include "array/libraries/nvidia.h"
#include "array/libraries/nvidia_api.h"

HD_FOR_CUSOLVER_FUNCTIONS(HD_DECLARE_FUNCTION)
HD_FOR_CUSOLVER_ROUTINES(HD_DECLARE_ROUTINE)

enum { LARGEST_FOR_JACOBI = 32, LARGEST_FOR_BATCHES = 256 };

static bool prepare(nvidia_gpu *gpu) {
    if (gpu && !gpu->cusolver && cusolverDnCreate(&gpu->cusolver) != 0) gpu->cusolver = NULL;
    return gpu && gpu->cusolver && cusolverDnSetStream(gpu->cusolver, gpu->stream) == 0;
}

static bool bind(void *handle, hd_queue *queue, char version[VERSION_BYTES]) {
    const char *prefix = "cusolverDn";
    bool is_whole = hd_describe_nvidia(handle, "cusolverGetProperty", "cuSOLVER", version)
        HD_FOR_CUSOLVER_FUNCTIONS(HD_FIND_FUNCTION);
    for (int precision = 0; precision < PRECISIONS; precision++)
        is_whole = is_whole HD_FOR_CUSOLVER_ROUTINES(HD_FIND_ROUTINE);
    ENTERED_GPU *gpu = is_whole ? hd_enter_nvidia(queue) : NULL;
    return prepare(gpu);
}

const char *hd_cusolver_for(hd_queue *queue) {
    static const library_file files[] = {
        {"libcusolver.so.12", "nvidia/cu13/lib"}, {"libcusolver.so.11", "nvidia/cusolver/lib"}, {0}};
    static outside_library library = {"cusolver", files, bind, .lock = PTHREAD_MUTEX_INITIALIZER};
    return hd_is_nvidia(queue) ? hd_load_library(&library, queue) : NULL;
}

static outcome done_if(bool went_well) { return went_well ? DONE : DECLINED; }
static int mode_of(const factor_job *job) { return job->width ? NVIDIA_VECTORS : NVIDIA_NO_VECTORS; }

static hd_array *empty_beside(const factor_job *job, hd_dtype dtype, int64_t size) {
    return hd_empty_list((home){job->a->queue, HD_DEVICE}, dtype, size);
}

static int ask_for_elements(void *handle, int step, const factor_job *job, int *size) {
    int p = hd_precision_of(job->a->dtype), m = (int)job->rows, n = (int)job->columns;
    void *a = job->a->data, *values = hd_matrix_at(job->values, 0);
    switch (step) {
    case FACTOR_CHOLESKY: return potrf_bufferSize[p](handle, NVIDIA_LOWER, n, a, n, size);
    case FACTOR_QR: return geqrf_bufferSize[p](handle, m, n, a, m, size);
    case STEP_EXPAND_Q:
        return orgqr_bufferSize[p](handle, m, (int)job->width, m < n ? m : n, job->left->data, m, values, size);
    case FACTOR_EIGH: return syevd_bufferSize[p](handle, mode_of(job), NVIDIA_LOWER, n, a, n, values, size);
    case FACTOR_SVD: return gesvd_bufferSize[p](handle, m, n, size);
    default: return getrf_bufferSize[p](handle, n, n, a, n, size);
    }
}

static int call(void *handle, int step, const factor_job *job, int64_t i, void *work, int size) {
    int p = hd_precision_of(job->a->dtype), m = (int)job->rows, n = (int)job->columns, width = (int)job->width;
    void *a = hd_matrix_at(job->a, i), *values = hd_matrix_at(job->values, i), *left = hd_matrix_at(job->left, i);
    void *info = hd_matrix_at(job->failures, i);
    signed char thin = width ? 'S' : 'N', part = width == m ? 'A' : thin;
    switch (step) {
    case FACTOR_CHOLESKY: return potrf[p](handle, NVIDIA_LOWER, n, a, n, work, size, info);
    case FACTOR_QR: return geqrf[p](handle, m, n, a, m, values, work, size, info);
    case STEP_EXPAND_Q: return orgqr[p](handle, m, width, m < n ? m : n, left, m, values, work, size, info);
    case FACTOR_EIGH: return syevd[p](handle, mode_of(job), NVIDIA_LOWER, n, a, n, values, work, size, info);
    case FACTOR_SVD:
        return gesvd[p](handle, part, part, m, n, a, m, values, left, m, hd_matrix_at(job->right, i), n, work, size,
                        NULL, info);
    default:
        // The second has its own INFO, in the workspace, so as not to hide a singular matrix.
        return getrf[p](handle, n, n, a, n, work, values, info) ||
               (left && getrs[p](handle, NVIDIA_PLAIN, n, width, a, n, values, left, n, work));
    }
}

static outcome one_by_one(void *handle, int step, const factor_job *job) {
    int size = 0;
    if (ask_for_elements(handle, step, job, &size) != 0 || size < 0) return DECLINED;
    HAS_TEMPORARIES;
    const hd_array *work = TEMPORARY(empty_beside(job, job->a->dtype, (int64_t)size + 1));
    if (!work) return FAILED;
    for (int64_t i = 0; i < job->count; i++)
        if (call(handle, step, job, i, work->data, size) != 0) return DECLINED;
    return DONE;
}

static hd_array *addresses_in(const hd_array *x) {
    HAS_TEMPORARIES;
    int64_t step = x->strides[0] * (int64_t)hd_dtype_bytes(x->dtype);
    return hd_array_ramp(x->queue, HD_DEVICE, TEMPORARY(hd_integer((intptr_t)x->data)), TEMPORARY(hd_integer(step)),
                         x->shape[0]);
}

static outcome eliminate_together(nvidia_gpu *gpu, int step, const factor_job *job) {
    HAS_TEMPORARIES;
    const hd_array *matrices = TEMPORARY(addresses_in(job->a)),
                   *sides = job->left ? TEMPORARY(addresses_in(job->left)) : NULL;
    if (!matrices || (job->left && !sides)) return FAILED;
    int n = (int)job->rows;
    if (step == FACTOR_CHOLESKY)
        return done_if(potrfBatched[hd_precision_of(job->a->dtype)](gpu->cusolver, NVIDIA_LOWER, n, matrices->data, n,
                                                                    job->failures->data, (int)job->count) == 0);
    return done_if(hd_cublas_factor_each(gpu, job, matrices->data) &&
                   (!sides || hd_cublas_solve_each(gpu, job, matrices->data, sides->data)));
}

static outcome eigh_together(nvidia_gpu *gpu, const factor_job *job) {
    int p = hd_precision_of(job->a->dtype), n = (int)job->rows, count = (int)job->count, size = 0;
    if ((!gpu->eigh_options && cusolverDnCreateSyevjInfo(&gpu->eigh_options) != 0) ||
        syevjBatched_bufferSize[p](gpu->cusolver, mode_of(job), NVIDIA_LOWER, n, job->a->data, n, job->values->data,
                                   &size, gpu->eigh_options, count) != 0 ||
        size < 0)
        return DECLINED;
    HAS_TEMPORARIES;
    const hd_array *work = TEMPORARY(empty_beside(job, job->a->dtype, size));
    if (!work) return FAILED;
    return done_if(syevjBatched[p](gpu->cusolver, mode_of(job), NVIDIA_LOWER, n, job->a->data, n, job->values->data,
                                   work->data, size, job->failures->data, gpu->eigh_options, count) == 0);
}

// It gives the whole of U, and V itself.
static outcome svd_together(nvidia_gpu *gpu, const factor_job *job) {
    int p = hd_precision_of(job->a->dtype), m = (int)job->rows, n = (int)job->columns, count = (int)job->count,
        size = 0;
    HAS_TEMPORARIES;
    home at = {job->a->queue, HD_DEVICE};
    const hd_array *u = TEMPORARY(hd_empty_as(at, job->a->dtype, 3, (int64_t[]){count, m, m}, NULL));
    const hd_array *v = TEMPORARY(hd_empty_as(at, job->a->dtype, 3, (int64_t[]){count, n, n}, NULL));
    if (!u || !v) return FAILED;
    if ((!gpu->svd_options && cusolverDnCreateGesvdjInfo(&gpu->svd_options) != 0) ||
        gesvdjBatched_bufferSize[p](gpu->cusolver, mode_of(job), m, n, job->a->data, m, job->values->data, u->data, m,
                                    v->data, n, &size, gpu->svd_options, count) != 0 ||
        size < 0)
        return DECLINED;
    const hd_array *work = TEMPORARY(empty_beside(job, job->a->dtype, size));
    if (!work) return FAILED;
    if (gesvdjBatched[p](gpu->cusolver, mode_of(job), m, n, job->a->data, m, job->values->data, u->data, m, v->data, n,
                         work->data, size, job->failures->data, gpu->svd_options, count) != 0)
        return DECLINED;
    if (!job->width) return DONE;
    return hd_copy_elements(job->left, TEMPORARY(hd_head(u, 1, job->width))) &&
                   hd_copy_elements(job->right, TEMPORARY(hd_array_unary(HD_OP_CONJ, TEMPORARY(hd_move_axis(v, 1, 2)))))
               ? DONE
               : FAILED;
}

static outcome run(int step, const factor_job *job) {
    bool fits =
        job->count <= INT32_MAX && job->rows * (job->columns > job->width ? job->columns : job->width) <= INT32_MAX;
    // This may load cuBLAS, which enters the GPU itself.
    bool has_batches = job->count > 1 && job->rows <= LARGEST_FOR_BATCHES && hd_cublas_for(job->a->queue);
    ENTERED_GPU *gpu = fits && step != FACTOR_EIG ? hd_enter_nvidia(job->a->queue) : NULL;
    if (!prepare(gpu)) return DECLINED;
    if (has_batches && step <= FACTOR_SOLVE) return eliminate_together(gpu, step, job);
    if (has_batches && job->rows <= LARGEST_FOR_JACOBI && step == FACTOR_EIGH) return eigh_together(gpu, job);
    if (has_batches && job->rows <= LARGEST_FOR_JACOBI && step == FACTOR_SVD) return svd_together(gpu, job);
    return one_by_one(gpu->cusolver, step, job);
}

const solver hd_cusolver = {HD_INT32, run};
