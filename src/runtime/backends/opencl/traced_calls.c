// Heddle's own OpenCL calls, for a trace.
#include "runtime/backends/opencl/opencl.h"
#include "runtime/trace/driver_calls.h"

typedef void (*context_callback)(const char *, const void *, size_t, void *);
typedef void (*build_callback)(cl_program, void *);

// X(result, name, parameters)
// clang-format off
#define CALLS(X)                                                                                                       \
    X(cl_int, clGetPlatformIDs, ((cl_uint, num_entries), (cl_platform_id *, platforms), (cl_uint *, num_platforms)))   \
    X(cl_int, clGetPlatformInfo, ((cl_platform_id, platform), (cl_platform_info, param_name),                          \
      (size_t, param_value_size), (void *, param_value), (size_t *, param_value_size_ret)))                            \
    X(void *, clGetExtensionFunctionAddressForPlatform, ((cl_platform_id, platform), (const char *, func_name)))       \
    X(cl_int, clGetDeviceIDs, ((cl_platform_id, platform), (cl_device_type, device_type), (cl_uint, num_entries),      \
      (cl_device_id *, devices), (cl_uint *, num_devices)))                                                            \
    X(cl_int, clGetDeviceInfo, ((cl_device_id, device), (cl_device_info, param_name), (size_t, param_value_size),      \
      (void *, param_value), (size_t *, param_value_size_ret)))                                                        \
    X(cl_context, clCreateContext, ((const cl_context_properties *, properties), (cl_uint, num_devices),               \
      (const cl_device_id *, devices), (context_callback, pfn_notify), (void *, user_data), (cl_int *, errcode_ret)))  \
    X(cl_int, clRetainContext, ((cl_context, context)))                                                                \
    X(cl_int, clReleaseContext, ((cl_context, context)))                                                               \
    X(cl_command_queue, clCreateCommandQueueWithProperties, ((cl_context, context), (cl_device_id, device),            \
      (const cl_queue_properties *, properties), (cl_int *, errcode_ret)))                                             \
    X(cl_int, clGetCommandQueueInfo, ((cl_command_queue, command_queue), (cl_command_queue_info, param_name),          \
      (size_t, param_value_size), (void *, param_value), (size_t *, param_value_size_ret)))                            \
    X(cl_int, clRetainCommandQueue, ((cl_command_queue, command_queue)))                                               \
    X(cl_int, clReleaseCommandQueue, ((cl_command_queue, command_queue)))                                              \
    X(cl_int, clFlush, ((cl_command_queue, command_queue)))                                                            \
    X(cl_int, clFinish, ((cl_command_queue, command_queue)))                                                           \
    X(void *, clSVMAlloc, ((cl_context, context), (cl_svm_mem_flags, flags), (size_t, size), (cl_uint, alignment)))    \
    X(cl_int, clEnqueueSVMMemcpy, ((cl_command_queue, command_queue), (cl_bool, blocking_copy), (void *, dst_ptr),     \
      (const void *, src_ptr), (size_t, size), (cl_uint, num_events_in_wait_list),                                     \
      (const cl_event *, event_wait_list), (cl_event *, event)))                                                       \
    X(cl_mem, clCreateBuffer, ((cl_context, context), (cl_mem_flags, flags), (size_t, size), (void *, host_ptr),       \
      (cl_int *, errcode_ret)))                                                                                        \
    X(cl_int, clReleaseMemObject, ((cl_mem, memobj)))                                                                  \
    X(cl_program, clCreateProgramWithIL, ((cl_context, context), (const void *, il), (size_t, length),                 \
      (cl_int *, errcode_ret)))                                                                                        \
    X(cl_program, clCreateProgramWithBinary, ((cl_context, context), (cl_uint, num_devices),                           \
      (const cl_device_id *, device_list), (const size_t *, lengths), (const unsigned char **, binaries),              \
      (cl_int *, binary_status), (cl_int *, errcode_ret)))                                                             \
    X(cl_int, clBuildProgram, ((cl_program, program), (cl_uint, num_devices), (const cl_device_id *, device_list),     \
      (const char *, options), (build_callback, pfn_notify), (void *, user_data)))                                     \
    X(cl_int, clGetProgramInfo, ((cl_program, program), (cl_program_info, param_name), (size_t, param_value_size),     \
      (void *, param_value), (size_t *, param_value_size_ret)))                                                        \
    X(cl_int, clGetProgramBuildInfo, ((cl_program, program), (cl_device_id, device),                                   \
      (cl_program_build_info, param_name), (size_t, param_value_size), (void *, param_value),                          \
      (size_t *, param_value_size_ret)))                                                                               \
    X(cl_int, clReleaseProgram, ((cl_program, program)))                                                               \
    X(cl_kernel, clCreateKernel, ((cl_program, program), (const char *, kernel_name), (cl_int *, errcode_ret)))        \
    X(cl_int, clGetKernelWorkGroupInfo, ((cl_kernel, kernel), (cl_device_id, device),                                  \
      (cl_kernel_work_group_info, param_name), (size_t, param_value_size), (void *, param_value),                      \
      (size_t *, param_value_size_ret)))                                                                               \
    X(cl_int, clSetKernelArg, ((cl_kernel, kernel), (cl_uint, arg_index), (size_t, arg_size),                          \
      (const void *, arg_value)))                                                                                      \
    X(cl_int, clSetKernelExecInfo, ((cl_kernel, kernel), (cl_kernel_exec_info, param_name),                            \
      (size_t, param_value_size), (const void *, param_value)))                                                        \
    X(cl_int, clReleaseKernel, ((cl_kernel, kernel)))                                                                  \
    X(cl_int, clEnqueueNDRangeKernel, ((cl_command_queue, command_queue), (cl_kernel, kernel), (cl_uint, work_dim),    \
      (const size_t *, global_work_offset), (const size_t *, global_work_size), (const size_t *, local_work_size),     \
      (cl_uint, num_events_in_wait_list), (const cl_event *, event_wait_list), (cl_event *, event)))                   \
    X(cl_int, clEnqueueMarkerWithWaitList, ((cl_command_queue, command_queue), (cl_uint, num_events_in_wait_list),     \
      (const cl_event *, event_wait_list), (cl_event *, event)))                                                       \
    X(cl_int, clEnqueueBarrierWithWaitList, ((cl_command_queue, command_queue), (cl_uint, num_events_in_wait_list),    \
      (const cl_event *, event_wait_list), (cl_event *, event)))                                                       \
    X(cl_int, clWaitForEvents, ((cl_uint, num_events), (const cl_event *, event_list)))                                \
    X(cl_int, clGetEventInfo, ((cl_event, event), (cl_event_info, param_name), (size_t, param_value_size),             \
      (void *, param_value), (size_t *, param_value_size_ret)))                                                        \
    X(cl_int, clGetEventProfilingInfo, ((cl_event, event), (cl_profiling_info, param_name),                            \
      (size_t, param_value_size), (void *, param_value), (size_t *, param_value_size_ret)))                            \
    X(cl_int, clReleaseEvent, ((cl_event, event)))
// clang-format on

static hd_opencl_driver untraced;

static bool driver_call_is_traced(void) { return hd_trace_wants_details_(); }
static const char *name_of_code(int code) { return hd_cl_result_name(code); }

#define DEFINE(result, name, parameters) HD_DEFINE_WRAPPER(result, untraced, name, #name, parameters)
CALLS(DEFINE)

static void traced_clSVMFree(cl_context context, void *svm_pointer) {
    hd_trace_begin_(&(hd_trace_event){HD_TRACE_DRIVER_CALL, .name = "clSVMFree"}, HD_ARGUMENTS(context, svm_pointer));
    untraced.clSVMFree(context, svm_pointer);
    hd_trace_end_(NULL, NULL);
}

void hd_cl_trace_calls(void) {
    untraced = hd_cl;
#define INSTALL(name) hd_cl.name = traced_##name;
    HD_OPENCL_FUNCTIONS(INSTALL)
}

#define DEFINE_USM(result, name, parameters)                                 \
    result hd_##name(const hd_usm_driver *usm, HD_DECLARATIONS parameters) { \
        return HD_DRIVER_CALL(#name, usm->name, parameters);                 \
    }
HD_USM_CALLS(DEFINE_USM)
