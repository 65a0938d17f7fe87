// The part of HIP that Heddle uses and CUDA has no twin of, for ROCm 5 to 7.
#pragma once

#include "runtime/backends/twin/driver.h"

// X(our name, HIP's name, value)
#define HD_HIP_CONSTANTS(X)                                                              \
    X(ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, hipDeviceAttributeConcurrentManagedAccess, 9) \
    X(ATTRIBUTE_GROUP_SIZE, hipDeviceAttributeMaxThreadsPerBlock, 56)                    \
    X(ATTRIBUTE_COMPUTE_UNITS, hipDeviceAttributeMultiprocessorCount, 63)                \
    X(ATTRIBUTE_LOCAL_MEMORY, hipDeviceAttributeMaxSharedMemoryPerBlock, 74)             \
    X(COPY_BY_ADDRESS, hipMemcpyDefault, 4)

#define HD_HIP_RESULTS(X)                                             \
    X(INVALID_VALUE, hipErrorInvalidValue, 1)                         \
    X(INSUFFICIENT_DRIVER, hipErrorInsufficientDriver, 35)            \
    X(INVALID_DEVICE, hipErrorInvalidDevice, 101)                     \
    X(INVALID_IMAGE, hipErrorInvalidImage, 200)                       \
    X(NO_BINARY_FOR_GPU, hipErrorNoBinaryForGpu, 209)                 \
    X(INVALID_KERNEL_FILE, hipErrorInvalidKernelFile, 218)            \
    X(SHARED_OBJECT_INIT_FAILED, hipErrorSharedObjectInitFailed, 303) \
    X(ILLEGAL_ADDRESS, hipErrorIllegalAddress, 700)                   \
    X(LAUNCH_FAILURE, hipErrorLaunchFailure, 719)

#define HD_HIP_ENUMERATOR(name, hip, value) HD_HIP_##name = (value),
enum { HD_HIP_CONSTANTS(HD_HIP_ENUMERATOR) HD_HIP_RESULTS(HD_HIP_ENUMERATOR) };

#define HD_HIP_VERSION(major, minor) ((major) * 10000000 + (minor) * 100000)

// What hipGetDevicePropertiesR0600 fills, from ROCm 6 on.
typedef struct {
    _Alignas(8) char before[1160];
    char architecture[256];
    char after[56];
} hd_hip_properties;

// What hipGetDeviceProperties fills in every release.
typedef struct {
    _Alignas(8) char before[396];
    char architecture[256];
    char after[140];
} hd_hip_old_properties;

// The type of pinned memory before ROCm 6, and since.
enum { HD_HIP_OLD_HOST_MEMORY = 0, HD_HIP_HOST_MEMORY = 1 };

typedef struct {
    int type;
    int device;
    void *device_address, *host_address;
    int is_managed;
    unsigned flags;
} hd_hip_pointer_attributes;

typedef struct {
    unsigned group[3];
    void **extra;
    void *function;
    unsigned groups[3];
    void **parameters;
    unsigned local_bytes;
} hd_hip_launch_node;

// X(name, is required, result, parameters)
#define HD_HIP_FUNCTIONS(X)                                                                                            \
    X(hipGetErrorName, false, const char *, ((int, result)))                                                           \
    X(hipGetErrorString, false, const char *, ((int, result)))                                                         \
    X(hipGetLastError, true, int, ())                                                                                  \
    X(hipGetDevice, true, int, ((int *, ordinal)))                                                                     \
    X(hipSetDevice, true, int, ((int, ordinal)))                                                                       \
    X(hipGetDeviceProperties, true, int, ((hd_hip_old_properties *, properties), (int, ordinal)))                      \
    X(hipGetDevicePropertiesR0600, false, int, ((hd_hip_properties *, properties), (int, ordinal)))                    \
    X(hipModuleLoadData, true, int, ((void **, module), (const void *, image)))                                        \
    X(hipPointerGetAttributes, true, int, ((hd_hip_pointer_attributes *, attributes), (const void *, pointer)))        \
    X(hipMemcpyAsync, true, int, ((void *, to), (const void *, from), (size_t, bytes), (int, kind), (void *, stream))) \
    X(hipGraphAddKernelNode, false, int,                                                                               \
      ((void **, node), (void *, graph), (void *const *, after), (size_t, count),                                      \
       (const hd_hip_launch_node *, launch)))                                                                          \
    X(hipGraphAddMemcpyNode1D, false, int,                                                                             \
      ((void **, node), (void *, graph), (void *const *, after), (size_t, count), (void *, to), (const void *, from),  \
       (size_t, bytes), (int, kind)))                                                                                  \
    X(hipDeviceEnablePeerAccess, false, int, ((int, peer), (unsigned, flags)))                                         \
    X(hipGetStreamDeviceId, false, int, ((void *, stream)))

#define HD_HIP_SLOT(name, is_required, result, parameters) result(*name) HD_PARAMETERS parameters;
typedef struct {
    HD_HIP_FUNCTIONS(HD_HIP_SLOT)
} hd_hip_driver;

void hd_hip_trace_calls(hd_twin_driver *twin_calls, void *own_calls);
