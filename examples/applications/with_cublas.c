// cuBLAS on Heddle's memory and stream, with no wait or copy between the two.
//   heddle-cc -O2 --target-cuda -I$CUDA_HOME/include with_cublas.c -L$CUDA_HOME/lib64 -lcublas -lcudart -o with_cublas
#include "application.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <heddle.h>
#include <math.h>

enum { N = 2048 };

// The sine transform, which is its own inverse.
HD_KERNEL static void fill(double *a) {
    size_t row = hd_global_id(0), column = hd_global_id(1);
    a[column * N + row] = sqrt(2.0 / (N + 1)) * sinpi((double)((row + 1) * (column + 1) % (2 * N + 2)) / (N + 1));
}

HD_KERNEL static void compare_with_identity(const double *a, HD_MAX(double) error) {
    size_t row = hd_global_id(0), column = hd_global_id(1);
    *error = worse(*error, fabs(a[column * N + row] - (row == column)));
}

static void check_cublas(cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS) return;
    fprintf(stderr, "cuBLAS failed: %s\n", cublasGetStatusString(status));
    exit(1);
}

int main(void) {
    hd_queue *q;
    hd_native native;
    hd_check(hd_queue_create(&q, "cuda"));
    hd_check(hd_queue_native(q, &native));
    cublasHandle_t blas;
    cudaSetDevice(native.device);
    check_cublas(cublasCreate(&blas));
    check_cublas(cublasSetStream(blas, native.stream));

    double *a = hd_alloc(q, HD_DEVICE, sizeof(double[N][N])), *square = hd_alloc(q, HD_DEVICE, sizeof(double[N][N])),
           error;
    hd_check(a && square ? HD_OK : HD_ERROR_MEMORY);
    hd_launch(q, hd_range(N, N), fill, a);
    check_cublas(
        cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &(double){1}, a, N, a, N, &(double){0}, square, N));
    hd_launch(q, hd_range(N, N), compare_with_identity, square, &error);
    hd_check(hd_wait(q));

    cublasDestroy(blas);
    hd_free(q, a), hd_free(q, square);
    hd_queue_destroy(q);
    return judge("the identity", error, 1e-13);
}
