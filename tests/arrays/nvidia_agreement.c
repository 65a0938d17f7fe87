// This compiles only if our constants agree with the headers of cuBLAS, cuSOLVER and cuFFT. Its IR declares each
// function twice, as NVIDIA does and as we do, for devices.sh to compare.
#include "array/libraries/nvidia_api.h"

#if __has_include(<cusolverDn.h>)
#include <cublas_v2.h>
#include <cufftXt.h>
#include <cusolverDn.h>

#define SAME(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #theirs);
SAME(NVIDIA_PLAIN, CUBLAS_OP_N)
SAME(NVIDIA_TRANSPOSED, CUBLAS_OP_T)
SAME(NVIDIA_LOWER, CUBLAS_FILL_MODE_LOWER)
SAME(NVIDIA_NO_VECTORS, CUSOLVER_EIG_MODE_NOVECTOR)
SAME(NVIDIA_VECTORS, CUSOLVER_EIG_MODE_VECTOR)
SAME(NVIDIA_FFT_FORWARD, CUFFT_FORWARD)
SAME(NVIDIA_FFT_INVERSE, CUFFT_INVERSE)
SAME(NVIDIA_FFT_C2C, CUFFT_C2C)
SAME(NVIDIA_FFT_R2C, CUFFT_R2C)
SAME(NVIDIA_FFT_C2R, CUFFT_C2R)
SAME(NVIDIA_FFT_C2C + NVIDIA_FFT_DOUBLE, CUFFT_Z2Z)
SAME(NVIDIA_FFT_R2C + NVIDIA_FFT_DOUBLE, CUFFT_D2Z)
SAME(NVIDIA_FFT_C2R + NVIDIA_FFT_DOUBLE, CUFFT_Z2D)

#define BOTH(name, parameters)             \
    extern __typeof__(name) theirs_##name; \
    int ours_##name parameters;            \
    void *use_##name[] = {theirs_##name, ours_##name};
#define EACH_PRECISION(prefix, name, for_complex, parameters) \
    BOTH(prefix##S##name, parameters)                         \
    BOTH(prefix##D##name, parameters) BOTH(prefix##C##for_complex, parameters) BOTH(prefix##Z##for_complex, parameters)
#define OF_CUBLAS(...) EACH_PRECISION(cublas, __VA_ARGS__)
#define OF_CUSOLVER(...) EACH_PRECISION(cusolverDn, __VA_ARGS__)
HD_FOR_CUBLAS_FUNCTIONS(BOTH)
HD_FOR_CUSOLVER_FUNCTIONS(BOTH)
HD_FOR_CUFFT_FUNCTIONS(BOTH)
HD_FOR_CUBLAS_ROUTINES(OF_CUBLAS)
HD_FOR_CUSOLVER_ROUTINES(OF_CUSOLVER)
#endif
