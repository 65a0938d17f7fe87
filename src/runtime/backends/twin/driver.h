// CUDA's driver interface and HIP are near twins. These are the calls that differ only in name, declared here so that
// no SDK is needed to build. tests/cuda and tests/hip compare them with the vendors' own.
#pragma once

#include "runtime/parameters.h"

#include <stdbool.h>
#include <stddef.h>

// X(name, value, CUDA's name, HIP's name): the constants that have one value in both.
// clang-format off
#define HD_TWIN_CONSTANTS(X)                                                               \
    X(SUCCESS,           0,   CUDA_SUCCESS,                 hipSuccess)                    \
    X(OUT_OF_MEMORY,     2,   CUDA_ERROR_OUT_OF_MEMORY,     hipErrorOutOfMemory)           \
    X(DEINITIALIZED,     4,   CUDA_ERROR_DEINITIALIZED,     hipErrorDeinitialized)         \
    X(NO_DEVICE,         100, CUDA_ERROR_NO_DEVICE,         hipErrorNoDevice)              \
    X(NOT_READY,         600, CUDA_ERROR_NOT_READY,         hipErrorNotReady)              \
    X(ATTACH_GLOBAL,     1,   CU_MEM_ATTACH_GLOBAL,         hipMemAttachGlobal)            \
    X(ALLOCATE_PORTABLE, 1,   CU_MEMHOSTALLOC_PORTABLE,     hipHostMallocPortable)         \
    X(ALLOCATE_MAPPED,   2,   CU_MEMHOSTALLOC_DEVICEMAP,    hipHostMallocMapped)           \
    X(REGISTER_PORTABLE, 1,   CU_MEMHOSTREGISTER_PORTABLE,  hipHostRegisterPortable)       \
    X(REGISTER_MAPPED,   2,   CU_MEMHOSTREGISTER_DEVICEMAP, hipHostRegisterMapped)         \
    X(STREAM_DEFAULT,    0,   CU_STREAM_DEFAULT,            hipStreamDefault)              \
    X(MOST_THREADS,      0,   CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,                     \
                              HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)                    \
    X(EVENT_DEFAULT,     0,   CU_EVENT_DEFAULT,             hipEventDefault)               \
    X(EVENT_UNTIMED,     2,   CU_EVENT_DISABLE_TIMING,      hipEventDisableTiming)

// X(slot, CUDA's name, its symbol's suffix, HIP's name, is required, parameters). Each gives a result code. Handles and
// device addresses are all `void *` here.
#define HD_TWIN_FUNCTIONS(X)                                                                                           \
    X(init, cuInit, "", hipInit, true, ((unsigned, flags)))                                                            \
    X(get_version, cuDriverGetVersion, "", hipRuntimeGetVersion, true, ((int *, version)))                             \
    X(count_devices, cuDeviceGetCount, "", hipGetDeviceCount, true, ((int *, count)))                                  \
    X(get_device, cuDeviceGet, "", hipDeviceGet, true, ((int *, device), (int, ordinal)))                              \
    X(get_name, cuDeviceGetName, "", hipDeviceGetName, true, ((char *, name), (int, capacity), (int, device)))         \
    X(get_memory, cuDeviceTotalMem, "_v2", hipDeviceTotalMem, true, ((size_t *, bytes), (int, device)))                \
    X(get_attribute, cuDeviceGetAttribute, "", hipDeviceGetAttribute, true,                                            \
      ((int *, value), (int, attribute), (int, device)))                                                               \
    X(wait_for_device, cuCtxSynchronize, "", hipDeviceSynchronize, true, ())                                           \
    X(get_function, cuModuleGetFunction, "", hipModuleGetFunction, true,                                               \
      ((void **, function), (void *, module), (const char *, name)))                                                   \
    X(get_function_attribute, cuFuncGetAttribute, "", hipFuncGetAttribute, false,                                      \
      ((int *, value), (int, attribute), (void *, function)))                                                          \
    X(count_resident_groups, cuOccupancyMaxActiveBlocksPerMultiprocessor, "",                                          \
      hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, false,                                                       \
      ((int *, groups), (void *, function), (int, threads), (size_t, shared_bytes)))                                   \
    X(unload_module, cuModuleUnload, "", hipModuleUnload, true, ((void *, module)))                                    \
    X(get_free_memory, cuMemGetInfo, "_v2", hipMemGetInfo, true, ((size_t *, free_bytes), (size_t *, total_bytes)))    \
    X(allocate, cuMemAlloc, "_v2", hipMalloc, true, ((void **, memory), (size_t, bytes)))                              \
    X(allocate_managed, cuMemAllocManaged, "", hipMallocManaged, false,                                                \
      ((void **, memory), (size_t, bytes), (unsigned, flags)))                                                         \
    X(release, cuMemFree, "_v2", hipFree, true, ((void *, memory)))                                                    \
    X(allocate_host, cuMemHostAlloc, "", hipHostMalloc, true, ((void **, memory), (size_t, bytes), (unsigned, flags))) \
    X(release_host, cuMemFreeHost, "", hipHostFree, true, ((void *, memory)))                                          \
    X(pin, cuMemHostRegister, "_v2", hipHostRegister, false, ((void *, memory), (size_t, bytes), (unsigned, flags)))   \
    X(unpin, cuMemHostUnregister, "", hipHostUnregister, false, ((void *, memory)))                                    \
    X(get_device_address, cuMemHostGetDevicePointer, "_v2", hipHostGetDevicePointer, false,                            \
      ((void **, address), (void *, memory), (unsigned, flags)))                                                       \
    X(launch, cuLaunchKernel, "", hipModuleLaunchKernel, true,                                                         \
      ((void *, function), (unsigned, grid_x), (unsigned, grid_y), (unsigned, grid_z), (unsigned, group_x),            \
       (unsigned, group_y), (unsigned, group_z), (unsigned, shared_bytes), (void *, stream), (void **, parameters),    \
       (void **, extra)))                                                                                              \
    X(create_stream, cuStreamCreate, "", hipStreamCreateWithFlags, true, ((void **, stream), (unsigned, flags)))       \
    X(wait_for_stream, cuStreamSynchronize, "", hipStreamSynchronize, true, ((void *, stream)))                        \
    X(hold_stream, cuStreamWaitEvent, "", hipStreamWaitEvent, true,                                                    \
      ((void *, stream), (void *, event), (unsigned, flags)))                                                          \
    X(destroy_stream, cuStreamDestroy, "_v2", hipStreamDestroy, true, ((void *, stream)))                              \
    X(create_event, cuEventCreate, "", hipEventCreateWithFlags, true, ((void **, event), (unsigned, flags)))           \
    X(record_event, cuEventRecord, "", hipEventRecord, true, ((void *, event), (void *, stream)))                      \
    X(query_event, cuEventQuery, "", hipEventQuery, true, ((void *, event)))                                           \
    X(wait_for_event, cuEventSynchronize, "", hipEventSynchronize, true, ((void *, event)))                            \
    X(time_events, cuEventElapsedTime, "", hipEventElapsedTime, false,                                                 \
      ((float *, milliseconds), (void *, start), (void *, end)))                                                       \
    X(destroy_event, cuEventDestroy, "_v2", hipEventDestroy, true, ((void *, event)))                                  \
    X(create_graph, cuGraphCreate, "", hipGraphCreate, false, ((void **, graph), (unsigned, flags)))                   \
    X(instantiate_graph, cuGraphInstantiateWithFlags, "", hipGraphInstantiateWithFlags, false,                         \
      ((void **, executable), (void *, graph), (unsigned long long, flags)))                                           \
    X(launch_graph, cuGraphLaunch, "", hipGraphLaunch, false, ((void *, executable), (void *, stream)))                \
    X(destroy_executable, cuGraphExecDestroy, "", hipGraphExecDestroy, false, ((void *, executable)))                  \
    X(destroy_graph, cuGraphDestroy, "", hipGraphDestroy, false, ((void *, graph)))
// clang-format on

#define HD_TWIN_ENUMERATOR(name, value, cuda, hip) HD_TWIN_##name = (value),
enum { HD_TWIN_CONSTANTS(HD_TWIN_ENUMERATOR) };

#define HD_TWIN_SLOT(slot, cuda, suffix, hip, is_required, parameters) int(*slot) HD_PARAMETERS parameters;
typedef struct {
    HD_TWIN_FUNCTIONS(HD_TWIN_SLOT)
} hd_twin_driver;

// What one launch of the driver takes.
typedef struct {
    void *function;
    unsigned groups[3], group[3];
    unsigned local_bytes;
    void **parameters;
} hd_twin_grid;
