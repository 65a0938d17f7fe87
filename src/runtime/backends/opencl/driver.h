// The part of OpenCL that Heddle uses. The types come from Khronos' headers.
#pragma once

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
    X(clMemBlockingFreeINTEL) \
    X(clGetMemAllocInfoINTEL) \
    X(clEnqueueMemcpyINTEL)

#define HD_OPENCL_SLOT(name) __typeof__(name) *(name);

typedef struct {
    HD_OPENCL_FUNCTIONS(HD_OPENCL_SLOT)
} hd_opencl_driver;

typedef struct {
    HD_USM_FUNCTIONS(HD_OPENCL_SLOT)
} hd_usm_driver;
