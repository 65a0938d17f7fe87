// Matrix products on the CPU, by OpenBLAS.
#include "array/libraries/fortran.h"

#include <stdio.h>

static fortran_routine *gemm[PRECISIONS], *gemv[PRECISIONS], *syrk[PRECISIONS];

bool hd_describe_openblas(void *handle, char version[VERSION_BYTES]) {
    const char *(*configuration)(void);
    char number[32];
    return (hd_find_function(handle, &configuration, "scipy_openblas_get_config64_") ||
            hd_find_function(handle, &configuration, "openblas_get_config")) &&
           sscanf(configuration(), "OpenBLAS %31s", number) == 1 &&
           (hd_has_wide_integers(handle) || !strstr(configuration(), "USE64BITINT")) &&
           snprintf(version, VERSION_BYTES, "OpenBLAS %s", number) > 0;
}

static bool bind(void *handle, hd_queue *queue, char version[VERSION_BYTES]) {
    (void)queue;
    for (int p = 0; p < PRECISIONS; p++)
        if (!hd_find_routine(handle, &gemm[p], p, "gemm") || !hd_find_routine(handle, &gemv[p], p, "gemv") ||
            !hd_find_routine(handle, &syrk[p], p, "syrk"))
            return false;
    return hd_describe_openblas(handle, version);
}

const char *hd_openblas_for(hd_queue *queue) {
    static const library_file files[] = {SCIPY_OPENBLAS, {"libopenblas.so.0", NULL}, {0}};
    static outside_library library = {"openblas", files, bind, .lock = PTHREAD_MUTEX_INITIALIZER};
    return strcmp(hd_queue_device(queue)->backend, "cpu") == 0 ? hd_load_library(&library, queue) : NULL;
}

static const any_element zero;

// out = matrix * vector, where the matrix has `rows` once it is transposed as it says.
static void multiply_vector(const blas_product *job, blas_matrix matrix, int64_t rows, const void *vector,
                            int64_t stride, const any_element *one) {
    // A row along memory is a dot product, which is far faster than `depth` columns of one element.
    if (rows == 1 && matrix.leading == 1) matrix.is_transposed = true, matrix.leading = job->depth;
    gemv[hd_precision_of(job->dtype)](matrix.is_transposed ? "T" : "N",
                                      INTEGER(matrix.is_transposed ? job->depth : rows),
                                      INTEGER(matrix.is_transposed ? rows : job->depth), one, matrix.data,
                                      &matrix.leading, vector, &stride, &zero, job->out, INTEGER(1), LETTER_LENGTH);
}

static inline __attribute__((always_inline)) void mirror(char *matrix, size_t side, size_t bytes) {
    enum { BLOCK = 16 };
    for (size_t first = 0; first < side; first += BLOCK)
        for (size_t column = first + 1; column < side; column++)
            for (size_t row = first; row < hd_min(first + BLOCK, column); row++)
                memcpy(matrix + (column * side + row) * bytes, matrix + (row * side + column) * bytes, bytes);
}

// A matrix times its own transpose takes half the work.
static void multiply_by_transpose(const blas_product *job, const any_element *one) {
    syrk[hd_precision_of(job->dtype)]("L", job->left.is_transposed ? "T" : "N", &job->rows, &job->depth, one,
                                      job->left.data, &job->left.leading, &zero, job->out, &job->rows, LETTER_LENGTH,
                                      LETTER_LENGTH);
    switch (hd_dtype_bytes(job->dtype)) {
    case 4: mirror(job->out, (size_t)job->rows, 4); break;
    case 8: mirror(job->out, (size_t)job->rows, 8); break;
    default: mirror(job->out, (size_t)job->rows, 16);
    }
}

static void multiply_first(const blas_product *job, const any_element *one) {
    blas_matrix left = job->left, right = job->right;
    if (job->columns == 1) {
        multiply_vector(job, left, job->rows, right.data, right.is_transposed ? right.leading : 1, one);
    } else if (job->rows == 1) {
        right.is_transposed = !right.is_transposed;
        multiply_vector(job, right, job->columns, left.data, left.is_transposed ? 1 : left.leading, one);
    } else if (left.data == right.data && left.leading == right.leading && left.is_transposed != right.is_transposed &&
               job->rows == job->columns) {
        multiply_by_transpose(job, one);
    } else {
        gemm[hd_precision_of(job->dtype)](left.is_transposed ? "T" : "N", right.is_transposed ? "T" : "N", &job->rows,
                                          &job->columns, &job->depth, one, left.data, &left.leading, right.data,
                                          &right.leading, &zero, job->out, &job->rows, LETTER_LENGTH, LETTER_LENGTH);
    }
}

bool hd_openblas_multiply(hd_queue *queue, const blas_product *job) {
    (void)queue; // whose work is done when its calls return
    any_element one = hd_convert_value(&(double){1}, HD_FLOAT64, job->dtype);
    int64_t bytes = (int64_t)hd_dtype_bytes(job->dtype);
    for (blas_product rest = *job; rest.count; rest.count--) {
        multiply_first(&rest, &one);
        rest.left.data += rest.left.batch_stride * bytes;
        rest.right.data += rest.right.batch_stride * bytes;
        rest.out += rest.rows * rest.columns * bytes;
    }
    return true;
}
