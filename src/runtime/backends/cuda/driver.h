// The part of CUDA's driver interface that Heddle uses, declared here so that no toolkit is needed to build.
// tests/cuda/header_agreement.c compares it with cuda.h.
#pragma once

#include "runtime/error.h"

#include <stddef.h>

// X(name without "CU_" or "CUDA_", value)
#define HD_CUDA_CONSTANTS(X)                                        \
    X(DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                    \
    X(DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                \
    X(DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                \
    X(DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89)               \
    X(DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 91) \
    X(POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                             \
    X(POINTER_ATTRIBUTE_IS_MANAGED, 8)                              \
    X(POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                          \
    X(MEMORYTYPE_HOST, 1)                                           \
    X(MEMORYTYPE_DEVICE, 2)                                         \
    X(MEM_ATTACH_GLOBAL, 1)                                         \
    X(MEMHOSTALLOC_PORTABLE, 1)                                     \
    X(MEMHOSTALLOC_DEVICEMAP, 2)                                    \
    X(MEMHOSTREGISTER_PORTABLE, 1)                                  \
    X(MEMHOSTREGISTER_DEVICEMAP, 2)                                 \
    X(STREAM_DEFAULT, 0)                                            \
    X(EVENT_DEFAULT, 0)                                             \
    X(EVENT_DISABLE_TIMING, 2)                                      \
    X(JIT_ERROR_LOG_BUFFER, 5)                                      \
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

// X(name, symbol suffix, is required, parameters). Handles and device addresses are all `void *` here.
#define HD_CUDA_FUNCTIONS(X)                                                                                         \
    X(cuInit, "", true, (unsigned flags))                                                                            \
    X(cuDriverGetVersion, "", true, (int *version))                                                                  \
    X(cuGetErrorName, "", false, (int result, const char **name))                                                    \
    X(cuGetErrorString, "", false, (int result, const char **text))                                                  \
    X(cuDeviceGetCount, "", true, (int *count))                                                                      \
    X(cuDeviceGet, "", true, (int *device, int ordinal))                                                             \
    X(cuDeviceGetName, "", true, (char *name, int capacity, int device))                                             \
    X(cuDeviceTotalMem, "_v2", true, (size_t *bytes, int device))                                                    \
    X(cuDeviceGetAttribute, "", true, (int *value, int attribute, int device))                                       \
    X(cuDevicePrimaryCtxRetain, "", true, (void **context, int device))                                              \
    X(cuCtxPushCurrent, "_v2", true, (void *context))                                                                \
    X(cuCtxPopCurrent, "_v2", true, (void **context))                                                                \
    X(cuCtxSynchronize, "", true, (void))                                                                            \
    X(cuModuleLoadDataEx, "", true, (void **module, const void *image, unsigned count, int *options, void **values)) \
    X(cuModuleGetFunction, "", true, (void **function, void *module, const char *name))                              \
    X(cuModuleUnload, "", true, (void *module))                                                                      \
    X(cuMemGetInfo, "_v2", true, (size_t *free_bytes, size_t *total_bytes))                                          \
    X(cuMemAlloc, "_v2", true, (void **memory, size_t bytes))                                                        \
    X(cuMemAllocManaged, "", false, (void **memory, size_t bytes, unsigned flags))                                   \
    X(cuMemFree, "_v2", true, (void *memory))                                                                        \
    X(cuMemHostAlloc, "", true, (void **memory, size_t bytes, unsigned flags))                                       \
    X(cuMemFreeHost, "", true, (void *memory))                                                                       \
    X(cuMemHostRegister, "_v2", false, (void *memory, size_t bytes, unsigned flags))                                 \
    X(cuMemHostUnregister, "", false, (void *memory))                                                                \
    X(cuPointerGetAttributes, "", true, (unsigned count, int *attributes, void **values, const void *pointer))       \
    X(cuMemcpyAsync, "", true, (void *to, const void *from, size_t bytes, void *stream))                             \
    X(cuLaunchKernel, "", true,                                                                                      \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned group_x, unsigned group_y,        \
       unsigned group_z, unsigned shared_bytes, void *stream, void **parameters, void **extra))                      \
    X(cuStreamCreate, "", true, (void **stream, unsigned flags))                                                     \
    X(cuStreamGetCtx, "", false, (void *stream, void **context))                                                     \
    X(cuStreamSynchronize, "", true, (void *stream))                                                                 \
    X(cuStreamWaitEvent, "", true, (void *stream, void *event, unsigned flags))                                      \
    X(cuStreamDestroy, "_v2", true, (void *stream))                                                                  \
    X(cuEventCreate, "", true, (void **event, unsigned flags))                                                       \
    X(cuEventRecord, "", true, (void *event, void *stream))                                                          \
    X(cuEventQuery, "", true, (void *event))                                                                         \
    X(cuEventSynchronize, "", true, (void *event))                                                                   \
    X(cuEventElapsedTime, "", false, (float *milliseconds, void *start, void *end))                                  \
    X(cuEventDestroy, "_v2", true, (void *event))

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` and `parameters` make a declarator
#define HD_CUDA_SLOT(name, suffix, is_required, parameters) int(*name) parameters;
typedef struct {
    HD_CUDA_FUNCTIONS(HD_CUDA_SLOT)
    int version; // 1000 * major + 10 * minor
} hd_cuda_driver;

extern hd_cuda_driver hd_cuda;

// Loads and initialises the driver. Optional functions that it lacks stay NULL.
hd_status hd_cuda_open(void);

// Turns a driver's result into a status and a message.
hd_status hd_cuda_check(int result, const char *call);

hd_status hd_cuda_fail_missing(const char *function);
