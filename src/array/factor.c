// Factorisations: by cuSOLVER where the matrices are, or else by LAPACK on the host. Small systems have a kernel.
#include "array/libraries/libraries.h"

#include <pthread.h>
#include <stdlib.h>

static hd_queue *host_queue(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static hd_queue *queue;
    pthread_mutex_lock(&lock);
    if (!queue && !hd_went_well(NULL, hd_queue_create(&queue, "cpu"))) queue = NULL;
    pthread_mutex_unlock(&lock);
    return queue;
}

// A copy in which each matrix has its columns along memory.
static hd_array *by_columns(const hd_array *x, home at) {
    HAS_TEMPORARIES;
    return hd_array_copy_to(TEMPORARY(hd_move_axis(x, 1, 2)), at.queue, at.space);
}

static hd_array *returned(const hd_array *x, home to) {
    HAS_TEMPORARIES;
    if (x && x->queue != to.queue) x = TEMPORARY(hd_array_copy_to(x, to.queue, to.space));
    return x && x->rank == 3 ? hd_move_axis(x, 1, 2) : hd_array_retain(x);
}

static bool find_failure(const hd_array *failures, int64_t *first) {
    size_t bytes = hd_dtype_bytes(failures->dtype), all = bytes * (size_t)failures->size, at = 0;
    char *read = malloc(all);
    if (!read) return hd_refuse(HD_ERROR_MEMORY, "the host is out of memory; free some");
    bool went_well = hd_array_read(failures, read) == HD_OK;
    if (went_well && !*read && memcmp(read, read + 1, all - 1) == 0) at = all; // far faster than the loop
    while (went_well && at < all && !read[at]) at++;
    *first = at < all ? (int64_t)(at / bytes) : -1;
    free(read);
    return went_well;
}

static hd_array *empty_values(factoring kind, const factor_job *job, hd_dtype integer) {
    hd_dtype dtype = job->a->dtype;
    int64_t shape[] = {job->count, job->rows < job->columns ? job->rows : job->columns};
    if (kind == FACTOR_EIG && dtype == hd_real_dtype(dtype)) shape[1] *= 2;
    if (kind == FACTOR_EIGH || kind == FACTOR_SVD) dtype = hd_real_dtype(dtype);
    return hd_empty_as(hd_home_of(job->a), kind <= FACTOR_SOLVE ? integer : dtype, 2, shape, NULL);
}

static hd_array *empty_matrices(const factor_job *job, int64_t rows, int64_t columns) {
    return hd_empty_as(hd_home_of(job->a), job->a->dtype, 3, (int64_t[]){job->count, columns, rows}, NULL);
}

static outcome expand_q(const solver *by, const factor_job *job) {
    HAS_TEMPORARIES;
    int64_t reflectors = job->values->shape[1];
    if (!hd_clear(job->left) ||
        !hd_copy_elements(TEMPORARY(hd_head(job->left, 1, reflectors)), TEMPORARY(hd_head(job->a, 1, reflectors))))
        return FAILED;
    return by->run(STEP_EXPAND_Q, job);
}

static bool give_results(factoring kind, const factor_job *job, home to, factor_results *out) {
    const hd_array *listed[][MOST_FACTORS] = {[FACTOR_CHOLESKY] = {job->a},
                                              [FACTOR_LU] = {job->a, job->values},
                                              [FACTOR_SOLVE] = {job->left},
                                              [FACTOR_QR] = {job->a, job->left},
                                              [FACTOR_EIGH] = {job->values, job->width ? job->a : NULL},
                                              [FACTOR_EIG] = {job->values, job->left},
                                              [FACTOR_SVD] = {job->values, job->left, job->right}};
    bool went_well = kind == FACTOR_LU || kind == FACTOR_QR || find_failure(job->failures, &out->failed);
    for (int i = 0; i < MOST_FACTORS && listed[kind][i] && went_well; i++) {
        out->results[i] = returned(listed[kind][i], to);
        went_well = out->results[i];
    }
    for (int i = 0; i < MOST_FACTORS; i++) out->results[i] = hd_result_if(out->results[i], went_well);
    return went_well;
}

static outcome factor_at(home at, const solver *by, factoring kind, const hd_array *a, const hd_array *b, int64_t width,
                         factor_results *out) {
    HAS_TEMPORARIES;
    factor_job job = {a->shape[0], a->shape[1], a->shape[2], b ? b->shape[2] : width,
                      .a = TEMPORARY(by_columns(a, at))};
    if (!job.a) return FAILED;
    bool has_left = job.width && kind != FACTOR_EIGH, has_right = job.width && kind == FACTOR_SVD;
    job.values = TEMPORARY(empty_values(kind, &job, by->integer));
    job.failures = TEMPORARY(hd_empty_list(at, by->integer, job.count));
    if (has_left) job.left = TEMPORARY(b ? by_columns(b, at) : empty_matrices(&job, job.rows, width));
    if (has_right) job.right = TEMPORARY(empty_matrices(&job, job.columns, job.columns));
    if (!job.values || (has_left && !job.left) || (has_right && !job.right) || !hd_clear(job.failures)) return FAILED;

    outcome went = by->run((int)kind, &job);
    if (went == DONE && kind == FACTOR_QR && width) went = expand_q(by, &job);
    return went == DONE && !give_results(kind, &job, hd_home_of(a), out) ? FAILED : went;
}

static matrix_batch batch_of(const hd_array *x) {
    return (matrix_batch){x->data, x->strides[0], x->strides[1], x->strides[2]};
}

// The libraries would spend more on copies and calls than on such a system.
static bool solve_small(home at, const hd_array *a, const hd_array *b, factor_results *out) {
    static const system_table *const tables[DTYPE_COUNT] = {HD_FOR_INEXACT_DTYPES(HD_TABLE_OF, hd_systems_)};
    hd_array *x = hd_empty_as(at, a->dtype, 3, b->shape, NULL);
    if (!x) return false;
    system_job job = {x->data, batch_of(a), batch_of(b), (int)b->shape[1], (int)b->shape[2]};
    int64_t singular = 0;
    hd_status status = hd_launch(at.queue, hd_range((size_t)a->shape[0]), tables[a->dtype]->solve, job, &singular);
    out->results[0] = hd_result_if(x, hd_finished_well(at.queue, status));
    out->failed = singular < a->shape[0] ? singular : -1;
    return out->results[0];
}

static bool factor(factoring kind, const hd_array *a, const hd_array *b, int64_t width, factor_results *out) {
    home at;
    if (!hd_common_home((const hd_array *[]){a, b}, b ? 2 : 1, &at)) return false;
    if (kind == FACTOR_SOLVE && b && b->shape[1] <= SMALL_SYSTEM && b->shape[2] <= SMALL_SYSTEM)
        return solve_small(at, a, b, out);
    outcome went = hd_cusolver_for(at.queue) ? factor_at(at, &hd_cusolver, kind, a, b, width, out) : DECLINED;
    if (went != DECLINED) return went == DONE;
    solver lapack;
    if (!hd_is_on_cpu(a)) at = (home){host_queue(), HD_DEVICE};
    return at.queue && hd_find_lapack(&lapack) && factor_at(at, &lapack, kind, a, b, width, out) == DONE;
}

hd_status hd_array_factor_(factoring kind, const hd_array *a, const hd_array *b, int64_t width, factor_results *out) {
    *out = (factor_results){.failed = -1};
    return hd_status_of(factor(kind, a, b, width, out));
}
