// The part of OpenCL that Heddle uses. The types come from Khronos' headers.
#pragma once

#include "runtime/parameters.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>

// From the ICD loader.
#define HD_OPENCL_FUNCTIONS(X)                  \
    X(clGetPlatformIDs)                         \
    X(clGetPlatformInfo)                        \
    X(clGetExtensionFunctionAddressForPlatform) \
    X(clGetDeviceIDs)                           \
    X(clGetDeviceInfo)                          \
    X(clCreateContext)                          \
    X(clRetainContext)                          \
    X(clReleaseContext)                         \
    X(clCreateCommandQueueWithProperties)       \
    X(clGetCommandQueueInfo)                    \
    X(clRetainCommandQueue)                     \
    X(clReleaseCommandQueue)                    \
    X(clFlush)                                  \
    X(clFinish)                                 \
    X(clSVMAlloc)                               \
    X(clSVMFree)                                \
    X(clEnqueueSVMMemcpy)                       \
    X(clCreateBuffer)                           \
    X(clReleaseMemObject)                       \
    X(clCreateProgramWithIL)                    \
    X(clCreateProgramWithBinary)                \
    X(clBuildProgram)                           \
    X(clGetProgramInfo)                         \
    X(clGetProgramBuildInfo)                    \
    X(clReleaseProgram)                         \
    X(clCreateKernel)                           \
    X(clGetKernelWorkGroupInfo)                 \
    X(clSetKernelArg)                           \
    X(clSetKernelExecInfo)                      \
    X(clReleaseKernel)                          \
    X(clEnqueueNDRangeKernel)                   \
    X(clEnqueueMarkerWithWaitList)              \
    X(clEnqueueBarrierWithWaitList)             \
    X(clWaitForEvents)                          \
    X(clGetEventInfo)                           \
    X(clGetEventProfilingInfo)                  \
    X(clReleaseEvent)

// From a platform that has cl_intel_unified_shared_memory.
#define HD_USM_FUNCTIONS(X)   \
    X(clHostMemAllocINTEL)    \
    X(clDeviceMemAllocINTEL)  \
    X(clSharedMemAllocINTEL)  \
    X(clMemFreeINTEL)         \
    X(clGetMemAllocInfoINTEL) \
    X(clEnqueueMemcpyINTEL)

#define HD_OPENCL_SLOT(name) __typeof__(name) *(name);

typedef struct {
    HD_OPENCL_FUNCTIONS(HD_OPENCL_SLOT)
} hd_opencl_driver;

typedef struct {
    HD_USM_FUNCTIONS(HD_OPENCL_SLOT)
} hd_usm_driver;

// Each platform has these of its own, so a trace cannot wrap them in place. hd_NAME(table, ...) calls one.
// clang-format off
#define HD_USM_CALLS(X)                                                                                                \
    X(void *, clHostMemAllocINTEL, ((cl_context, context), (const cl_mem_properties_intel *, properties),              \
      (size_t, size), (cl_uint, alignment), (cl_int *, errcode_ret)))                                                  \
    X(void *, clDeviceMemAllocINTEL, ((cl_context, context), (cl_device_id, device),                                   \
      (const cl_mem_properties_intel *, properties), (size_t, size), (cl_uint, alignment), (cl_int *, errcode_ret)))   \
    X(void *, clSharedMemAllocINTEL, ((cl_context, context), (cl_device_id, device),                                   \
      (const cl_mem_properties_intel *, properties), (size_t, size), (cl_uint, alignment), (cl_int *, errcode_ret)))   \
    X(cl_int, clMemFreeINTEL, ((cl_context, context), (void *, ptr)))                                                  \
    X(cl_int, clGetMemAllocInfoINTEL, ((cl_context, context), (const void *, ptr), (cl_mem_info_intel, param_name),    \
      (size_t, param_value_size), (void *, param_value), (size_t *, param_value_size_ret)))                            \
    X(cl_int, clEnqueueMemcpyINTEL, ((cl_command_queue, command_queue), (cl_bool, blocking), (void *, dst_ptr),        \
      (const void *, src_ptr), (size_t, size), (cl_uint, num_events_in_wait_list),                                     \
      (const cl_event *, event_wait_list), (cl_event *, event)))
// clang-format on

#define HD_DECLARE_USM_CALL(result, name, parameters) \
    result hd_##name(const hd_usm_driver *usm, HD_DECLARATIONS parameters);
HD_USM_CALLS(HD_DECLARE_USM_CALL)

// Puts wrappers into hd_cl.
void hd_cl_trace_calls(void);
