#include "runtime/backend.h"

extern const hd_backend hd_cpu_backend, hd_cuda_backend, hd_hip_backend, hd_opencl_backend;

const hd_backend *const hd_backends[HD_FAMILY_COUNT] = {
    [HD_FAMILY_CPU] = &hd_cpu_backend,
    [HD_FAMILY_CUDA] = &hd_cuda_backend,
    [HD_FAMILY_HIP] = &hd_hip_backend,
    [HD_FAMILY_SPIRV] = &hd_opencl_backend,
};
