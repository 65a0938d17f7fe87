// The parts of cuBLAS, cuSOLVER and cuFFT that are used, so that no toolkit is needed to build. Each function gives 0
// if it went well. tests/arrays/nvidia_agreement.c holds this against NVIDIA's headers.
#pragma once

#include <stddef.h>

enum { NVIDIA_PLAIN = 0, NVIDIA_TRANSPOSED = 1, NVIDIA_LOWER = 0, NVIDIA_NO_VECTORS = 0, NVIDIA_VECTORS = 1 };

enum {
    NVIDIA_FFT_FORWARD = -1,
    NVIDIA_FFT_INVERSE = 1,
    NVIDIA_FFT_C2C = 0x29,
    NVIDIA_FFT_R2C = 0x2a,
    NVIDIA_FFT_C2R = 0x2c,
    NVIDIA_FFT_DOUBLE = 0x40 // added to one of those
};

// clang-format off

// X(name, parameters)
#define HD_FOR_CUBLAS_FUNCTIONS(X)                     \
    X(cublasCreate_v2, (void *handle))                 \
    X(cublasSetStream_v2, (void *handle, void *stream))

#define HD_FOR_CUSOLVER_FUNCTIONS(X)                     \
    X(cusolverDnCreate, (void *handle))                  \
    X(cusolverDnSetStream, (void *handle, void *stream)) \
    X(cusolverDnCreateSyevjInfo, (void *options))        \
    X(cusolverDnCreateGesvdjInfo, (void *options))

#define HD_FOR_CUFFT_FUNCTIONS(X)                                                                                     \
    X(cufftCreate, (void *plan))                                                                                      \
    X(cufftDestroy, (int plan))                                                                                       \
    X(cufftSetAutoAllocation, (int plan, int allocates))                                                              \
    X(cufftMakePlanMany64, (int plan, int rank, void *lengths, void *in_extents, long long in_stride,                 \
                            long long in_distance, void *out_extents, long long out_stride, long long out_distance,   \
                            int type, long long batch, void *work_bytes))                                             \
    X(cufftSetStream, (int plan, void *stream))                                                                       \
    X(cufftSetWorkArea, (int plan, void *work))                                                                       \
    X(cufftXtExec, (int plan, void *in, void *out, int direction))

// X(name for real numbers, name for complex ones, parameters). A precision's letter stands before the name.
#define HD_FOR_CUBLAS_ROUTINES(X)                                                                                     \
    X(gemm_v2, gemm_v2, (void *handle, int a_form, int b_form, int m, int n, int k, const void *alpha, const void *a, \
                         int lda, const void *b, int ldb, const void *beta, void *c, int ldc))                        \
    X(gemmStridedBatched, gemmStridedBatched,                                                                         \
      (void *handle, int a_form, int b_form, int m, int n, int k, const void *alpha, const void *a, int lda,          \
       long long a_stride, const void *b, int ldb, long long b_stride, const void *beta, void *c, int ldc,            \
       long long c_stride, int count))                                                                                \
    X(getrfBatched, getrfBatched, (void *handle, int n, void *a, int lda, void *pivots, void *info, int count))       \
    X(getrsBatched, getrsBatched, (void *handle, int form, int n, int sides, void *a, int lda, void *pivots, void *b, \
                                   int ldb, void *host_info, int count))

#define HD_FOR_CUSOLVER_ROUTINES(X)                                                                                   \
    X(potrf_bufferSize, potrf_bufferSize, (void *handle, int half, int n, void *a, int lda, void *size))              \
    X(potrf, potrf, (void *handle, int half, int n, void *a, int lda, void *work, int size, void *info))              \
    X(potrfBatched, potrfBatched, (void *handle, int half, int n, void *a, int lda, void *info, int count))           \
    X(getrf_bufferSize, getrf_bufferSize, (void *handle, int m, int n, void *a, int lda, void *size))                 \
    X(getrf, getrf, (void *handle, int m, int n, void *a, int lda, void *work, void *pivots, void *info))             \
    X(getrs, getrs, (void *handle, int form, int n, int sides, void *a, int lda, void *pivots, void *b, int ldb,      \
                     void *info))                                                                                     \
    X(geqrf_bufferSize, geqrf_bufferSize, (void *handle, int m, int n, void *a, int lda, void *size))                 \
    X(geqrf, geqrf, (void *handle, int m, int n, void *a, int lda, void *tau, void *work, int size, void *info))      \
    X(orgqr_bufferSize, ungqr_bufferSize, (void *handle, int m, int n, int k, void *a, int lda, void *tau,            \
                                           void *size))                                                               \
    X(orgqr, ungqr, (void *handle, int m, int n, int k, void *a, int lda, void *tau, void *work, int size,            \
                     void *info))                                                                                     \
    X(syevd_bufferSize, heevd_bufferSize, (void *handle, int mode, int half, int n, void *a, int lda, void *w,        \
                                           void *size))                                                               \
    X(syevd, heevd, (void *handle, int mode, int half, int n, void *a, int lda, void *w, void *work, int size,        \
                     void *info))                                                                                     \
    X(syevjBatched_bufferSize, heevjBatched_bufferSize, (void *handle, int mode, int half, int n, void *a, int lda,   \
                                                         void *w, void *size, void *options, int count))              \
    X(syevjBatched, heevjBatched, (void *handle, int mode, int half, int n, void *a, int lda, void *w, void *work,    \
                                   int size, void *info, void *options, int count))                                   \
    X(gesvd_bufferSize, gesvd_bufferSize, (void *handle, int m, int n, void *size))                                   \
    X(gesvd, gesvd, (void *handle, signed char u_part, signed char v_part, int m, int n, void *a, int lda, void *s,   \
                     void *u, int ldu, void *vt, int ldvt, void *work, int size, void *unconverged, void *info))      \
    X(gesvdjBatched_bufferSize, gesvdjBatched_bufferSize,                                                             \
      (void *handle, int mode, int m, int n, void *a, int lda, void *s, void *u, int ldu, void *v, int ldv,           \
       void *size, void *options, int count))                                                                         \
    X(gesvdjBatched, gesvdjBatched, (void *handle, int mode, int m, int n, void *a, int lda, void *s, void *u,        \
                                     int ldu, void *v, int ldv, void *work, int size, void *info, void *options,      \
                                     int count))
// clang-format on

#define HD_DECLARE_FUNCTION(name, parameters) static int(*name) parameters;
#define HD_DECLARE_ROUTINE(name, for_complex, parameters) static int(*name[PRECISIONS]) parameters;

// For a binder with `handle`, and for the second `prefix` and `precision`.
#define HD_FIND_FUNCTION(name, parameters) &&hd_find_function(handle, &name, #name)
#define HD_FIND_ROUTINE(name, for_complex, parameters)                  \
    &&hd_find_function(                                                 \
        handle, &name[precision], "%s%c%s", prefix, "SDCZ" [precision], \
        (const char *[]) { #name, #for_complex }[precision / 2])
