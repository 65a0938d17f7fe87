// The part of CUDA's driver interface that Heddle uses and HIP has no twin of. tests/cuda/header_agreement.c compares
// it with cuda.h.
#pragma once

#include "runtime/backends/twin/driver.h"

// X(name without "CU_" or "CUDA_", value)
#define HD_CUDA_CONSTANTS(X)                                  \
    X(DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)              \
    X(DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8)        \
    X(DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
    X(FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)        \
    X(DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)              \
    X(DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                     \
    X(DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)          \
    X(DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)          \
    X(DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89)         \
    X(POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                       \
    X(POINTER_ATTRIBUTE_IS_MANAGED, 8)                        \
    X(POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                    \
    X(MEMORYTYPE_HOST, 1)                                     \
    X(MEMORYTYPE_DEVICE, 2)                                   \
    X(MEMORYTYPE_UNIFIED, 4)                                  \
    X(JIT_ERROR_LOG_BUFFER, 5)                                \
    X(JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)

#define HD_CUDA_RESULTS(X)                 \
    X(SUCCESS, 0)                          \
    X(ERROR_OUT_OF_MEMORY, 2)              \
    X(ERROR_NOT_INITIALIZED, 3)            \
    X(ERROR_DEINITIALIZED, 4)              \
    X(ERROR_STUB_LIBRARY, 34)              \
    X(ERROR_DEVICE_UNAVAILABLE, 46)        \
    X(ERROR_NO_DEVICE, 100)                \
    X(ERROR_INVALID_IMAGE, 200)            \
    X(ERROR_NO_BINARY_FOR_GPU, 209)        \
    X(ERROR_JIT_COMPILER_NOT_FOUND, 221)   \
    X(ERROR_UNSUPPORTED_PTX_VERSION, 222)  \
    X(ERROR_JIT_COMPILATION_DISABLED, 223) \
    X(ERROR_ILLEGAL_ADDRESS, 700)          \
    X(ERROR_LAUNCH_TIMEOUT, 702)           \
    X(ERROR_HARDWARE_STACK_ERROR, 714)     \
    X(ERROR_ILLEGAL_INSTRUCTION, 715)      \
    X(ERROR_MISALIGNED_ADDRESS, 716)       \
    X(ERROR_INVALID_ADDRESS_SPACE, 717)    \
    X(ERROR_INVALID_PC, 718)               \
    X(ERROR_LAUNCH_FAILED, 719)            \
    X(ERROR_SYSTEM_DRIVER_MISMATCH, 803)

#define HD_CUDA_ENUMERATOR(name, value) HD_CU_##name = (value),
enum { HD_CUDA_CONSTANTS(HD_CUDA_ENUMERATOR) HD_CUDA_RESULTS(HD_CUDA_ENUMERATOR) };

// The first version of it, which every driver takes.
typedef struct {
    hd_twin_grid grid;
    void **extra;
} hd_cuda_launch_node;

typedef struct {
    size_t origin[4];
    int memory_type;
    const void *host, *address, *array, *reserved;
    size_t pitch, height;
} hd_cuda_copy_end;

typedef struct {
    hd_cuda_copy_end from, to;
    size_t row_bytes, rows, layers;
} hd_cuda_copy_node;

// X(name, symbol suffix, is required, parameters)
#define HD_CUDA_FUNCTIONS(X)                                                                                         \
    X(cuGetErrorName, "", false, ((int, result), (const char **, name)))                                             \
    X(cuGetErrorString, "", false, ((int, result), (const char **, text)))                                           \
    X(cuDevicePrimaryCtxRetain, "", true, ((void **, context), (int, device)))                                       \
    X(cuCtxPushCurrent, "_v2", true, ((void *, context)))                                                            \
    X(cuCtxPopCurrent, "_v2", true, ((void **, context)))                                                            \
    X(cuModuleLoadDataEx, "", true,                                                                                  \
      ((void **, module), (const void *, image), (unsigned, count), (int *, options), (void **, values)))            \
    X(cuPointerGetAttributes, "", true,                                                                              \
      ((unsigned, count), (int *, attributes), (void **, values), (const void *, pointer)))                          \
    X(cuMemcpyAsync, "", true, ((void *, to), (const void *, from), (size_t, bytes), (void *, stream)))              \
    X(cuFuncSetAttribute, "", false, ((void *, function), (int, attribute), (int, value)))                           \
    X(cuGraphAddKernelNode, "", false,                                                                               \
      ((void **, node), (void *, graph), (void *const *, after), (size_t, count),                                    \
       (const hd_cuda_launch_node *, launch)))                                                                       \
    X(cuGraphAddMemcpyNode, "", false,                                                                               \
      ((void **, node), (void *, graph), (void *const *, after), (size_t, count), (const hd_cuda_copy_node *, copy), \
       (void *, context)))                                                                                           \
    X(cuCtxEnablePeerAccess, "", false, ((void *, peer), (unsigned, flags)))                                         \
    X(cuStreamGetCtx, "", false, ((void *, stream), (void **, context)))

#define HD_CUDA_SLOT(name, suffix, is_required, parameters) int(*name) HD_PARAMETERS parameters;
typedef struct {
    HD_CUDA_FUNCTIONS(HD_CUDA_SLOT)
} hd_cuda_driver;

void hd_cuda_trace_calls(hd_twin_driver *twin_calls, void *own_calls);
