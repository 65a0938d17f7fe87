#include "opencl_queue.h"

#include "../clock.h"

#include <stdio.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
cl_command_queue queue;
static double begun;

void check(cl_int result) {
    if (result == CL_SUCCESS) return;
    fprintf(stderr, "OpenCL gave %d\n", result);
    exit(1);
}

#define EXTENSION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

void peer_start(void) {
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(
        context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}, NULL);
}

cl_program build_program(const char *source, const char *options) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, options, NULL, NULL));
    return program;
}

void set_pointer_argument(cl_kernel kernel, cl_uint index, const void *pointer) {
    check(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, index, pointer));
}

void peer_wait(void) { check(clFinish(queue)); }
void peer_release(void *memory) { check(EXTENSION(clMemBlockingFreeINTEL)(context, memory)); }

void *peer_allocate(size_t bytes) {
    cl_int result;
    void *memory = EXTENSION(clDeviceMemAllocINTEL)(context, device, NULL, bytes, 0, &result);
    check(result);
    return memory;
}

void peer_copy(void *to, const void *from, size_t bytes) {
    check(EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_TRUE, to, from, bytes, 0, NULL, NULL));
}

void peer_begin_timing(void) { begun = now(); }

double peer_end_timing(void) {
    peer_wait();
    return now() - begun;
}
