// The kernels in OpenCL C, with buffers of unified shared memory, on the first device. The driver chooses the groups,
// unless GROUP gives their width and that divides the range.
#include "clock.h"
#include "works.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INDEX_1 "get_global_id(0)"
#define INDEX_2 "get_global_id(1) * w + get_global_id(0)"
#define SOURCE(name, type, arrays, dimensions, statement)                                                      \
    "kernel void " #name "_(global const " #type " *a, global const " #type " *b, global " #type " *c, " #type \
    " s, ulong w) { size_t i = " INDEX_##dimensions "; " #statement "; }\n"
static const char *source = "typedef uchar uint8_t;\n" KERNELS(SOURCE);

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernels[KERNEL_COUNT];
static size_t group;

static void check(cl_int result) {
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
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
#define CREATE(name, type, arrays, dimensions, statement) \
    kernels[KERNEL_##name] = clCreateKernel(program, #name "_", NULL);
    KERNELS(CREATE)
    group = strtoul(getenv("GROUP") ?: "0", NULL, 10);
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

static void set_arguments(kernel_id kernel, const operands *on) {
    const void *pointers[] = {on->a, on->b, on->c};
    for (cl_uint i = 0; i < 3; i++) check(EXTENSION(clSetKernelArgMemPointerINTEL)(kernels[kernel], i, pointers[i]));
#define SET_SCALAR(name, type, arrays, dimensions, statement) \
    if (kernel == KERNEL_##name) check(clSetKernelArg(kernels[kernel], 3, sizeof(type), &(type){3}));
    KERNELS(SET_SCALAR)
    check(clSetKernelArg(kernels[kernel], 4, sizeof on->width, &on->width));
}

// Arguments are set only when they change, so a repeated launch is one bare call.
void peer_launch(kernel_id kernel, const operands *on) {
    static operands known[KERNEL_COUNT];
    if (memcmp(&known[kernel], on, sizeof *on) != 0) set_arguments(kernel, on);
    known[kernel] = *on;
    size_t global[] = {on->width, on->height}, local[] = {group, 1};
    check(clEnqueueNDRangeKernel(queue, kernels[kernel], 2, NULL, global,
                                 group && on->width % group == 0 ? local : NULL, 0, NULL, NULL));
}

double peer_time(kernel_id kernel, const operands *on) {
    double begun = now();
    peer_launch(kernel, on);
    peer_wait();
    return now() - begun;
}
