// Work that other people's libraries do, where the machine has them. They are loaded when first needed.
#pragma once

#include "array/core.h"

// A library that is missing, does not take the work, or reports an error has DECLINED, and the caller does without it.
// FAILED is Heddle's own failure, such as a lack of memory, and has set the thread's error.
typedef enum { DONE, DECLINED, FAILED } outcome;

// products.c

// `out` is packed, and not empty. The operands have its dtype, and their batches are broadcast to its.
outcome hd_multiply_by_library(const hd_array *out, const hd_array *a, const hd_array *b);

typedef struct {
    const char *data;
    bool is_transposed;
    int64_t leading, batch_stride;
} blas_matrix;

// As BLAS has it, with columns along memory: out = left * right.
typedef struct {
    hd_dtype dtype;
    int64_t rows, columns, depth, count;
    blas_matrix left, right;
    char *out;
} blas_product;

// openblas.c and cublas.c. Each `_for` gives the library's description, or NULL if it does not serve that queue.

const char *hd_openblas_for(hd_queue *queue);
bool hd_openblas_multiply(hd_queue *queue, const blas_product *job);

const char *hd_cublas_for(hd_queue *queue);
bool hd_cublas_multiply(hd_queue *queue, const blas_product *job);

// lapack.c and cusolver.c

// Each array is packed, with a first dimension for the batch. A matrix is [column][row]. Those that a step does not use
// are NULL.
typedef struct {
    int64_t count, rows, columns;
    int64_t width;            // of `left`
    const hd_array *a;        // overwritten
    const hd_array *values;   // the eigenvalues, the singular values, the pivots, or the reflectors' factors
    const hd_array *left;     // B and then X; the reflectors and then Q; the vectors of FACTOR_EIG; U
    const hd_array *right;    // the conjugate transpose of V
    const hd_array *failures; // LAPACK's INFO of each matrix, which starts as 0
} factor_job;

// FACTOR_QR only makes the reflectors.
enum { STEP_EXPAND_Q = FACTOR_SVD + 1 };

typedef struct {
    hd_dtype integer; // of pivots and failures
    outcome (*run)(int step, const factor_job *job);
} solver;

const char *hd_lapack_description(void);
bool hd_find_lapack(solver *out); // false with an error

const char *hd_cusolver_for(hd_queue *queue);
extern const solver hd_cusolver;

static inline void *hd_matrix_at(const hd_array *x, int64_t index) {
    return x ? (char *)x->data + index * x->strides[0] * (int64_t)hd_dtype_bytes(x->dtype) : NULL;
}

// cufft.c

enum { CUFFT_MOST_AXES = 3 };

const char *hd_cufft_for(hd_queue *queue);

// Along `count` axes from `first` on, of a packed and aligned array. A real transform is along the last.
outcome hd_cufft_transform(hd_array **out, fourier_kind kind, const hd_array *x, int first, int count,
                           const int64_t *lengths, double scale);
