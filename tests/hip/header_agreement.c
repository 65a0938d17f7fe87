// This compiles only if our constants and layouts agree with HIP's header. Its IR declares each function twice, as HIP
// does and as we do, for rocm.sh to compare.
#include "runtime/backends/hip/driver.h"

#if __has_include(<hip/hip_runtime_api.h>)
#define __HIP_PLATFORM_AMD__ // NOLINT(bugprone-reserved-identifier)
#include <hip/hip_runtime_api.h>

#define SAME_CONSTANT(name, hip, value) _Static_assert((hip) == (value), #hip);
#define SAME_TWIN_CONSTANT(name, value, cuda, hip) SAME_CONSTANT(name, hip, value)
HD_HIP_CONSTANTS(SAME_CONSTANT)
HD_HIP_RESULTS(SAME_CONSTANT)
HD_TWIN_CONSTANTS(SAME_TWIN_CONSTANT)
_Static_assert(HD_HIP_VERSION(HIP_VERSION_MAJOR, HIP_VERSION_MINOR) + HIP_VERSION_PATCH == HIP_VERSION, "version");
_Static_assert(hipMemoryTypeHost == (HIP_VERSION_MAJOR < 6 ? HD_HIP_OLD_HOST_MEMORY : HD_HIP_HOST_MEMORY), "type");

#define SAME_SIZE(ours, theirs) \
    _Static_assert(sizeof(ours) == sizeof(theirs) && _Alignof(ours) == _Alignof(theirs), #ours);
#define SAME_FIELD(ours, our_field, theirs, their_field)                               \
    _Static_assert(offsetof(ours, our_field) == offsetof(theirs, their_field) &&       \
                       sizeof((ours){0}.our_field) == sizeof((theirs){0}.their_field), \
                   #our_field);
#define SAME_PROPERTIES(ours, theirs) SAME_SIZE(ours, theirs) SAME_FIELD(ours, architecture, theirs, gcnArchName)

#if HIP_VERSION_MAJOR < 6
SAME_PROPERTIES(hd_hip_old_properties, hipDeviceProp_t)
SAME_FIELD(hd_hip_pointer_attributes, type, hipPointerAttribute_t, memoryType)
#define hipGetDevicePropertiesR0600 hipGetDeviceProperties
#else
SAME_PROPERTIES(hd_hip_properties, hipDeviceProp_tR0600)
SAME_FIELD(hd_hip_pointer_attributes, type, hipPointerAttribute_t, type)
#endif
SAME_SIZE(hd_hip_pointer_attributes, hipPointerAttribute_t)
SAME_FIELD(hd_hip_pointer_attributes, device, hipPointerAttribute_t, device)
SAME_FIELD(hd_hip_pointer_attributes, device_address, hipPointerAttribute_t, devicePointer)
SAME_FIELD(hd_hip_pointer_attributes, is_managed, hipPointerAttribute_t, isManaged)
SAME_SIZE(hd_hip_launch_node, hipKernelNodeParams)
SAME_FIELD(hd_hip_launch_node, group, hipKernelNodeParams, blockDim)
SAME_FIELD(hd_hip_launch_node, extra, hipKernelNodeParams, extra)
SAME_FIELD(hd_hip_launch_node, function, hipKernelNodeParams, func)
SAME_FIELD(hd_hip_launch_node, groups, hipKernelNodeParams, gridDim)
SAME_FIELD(hd_hip_launch_node, parameters, hipKernelNodeParams, kernelParams)
SAME_FIELD(hd_hip_launch_node, local_bytes, hipKernelNodeParams, sharedMemBytes)

#define BOTH(ours, theirs, name, result, parameters) \
    extern __typeof__(name) theirs;                  \
    result ours HD_PARAMETERS parameters;            \
    void *use_##ours[] = {theirs, ours};
#define OWN_FUNCTION(name, is_required, result, parameters) BOTH(ours_##name, theirs_##name, name, result, parameters)
#define TWIN_FUNCTION(slot, cuda, suffix, name, is_required, parameters) \
    BOTH(ours_##name, theirs_##name, name, int, parameters)
HD_TWIN_FUNCTIONS(TWIN_FUNCTION)
HD_HIP_FUNCTIONS(OWN_FUNCTION)
#endif
