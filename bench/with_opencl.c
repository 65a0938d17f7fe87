// The kernels in OpenCL C. The driver chooses the groups,
// unless GROUP gives their width and that divides the range.
#include "peers/opencl_queue.h"
#include "works.h"

#include <stdlib.h>
#include <string.h>

#define INDEX_1 "get_global_id(0)"
#define INDEX_2 "get_global_id(1) * w + get_global_id(0)"
#define SOURCE(name, type, arrays, dimensions, statement)                                                      \
    "kernel void " #name "_(global const " #type " *a, global const " #type " *b, global " #type " *c, " #type \
    " s, ulong w) { size_t i = " INDEX_##dimensions "; " #statement "; }\n"
static const char *source = "typedef uchar uint8_t;\n" KERNELS(SOURCE);

static cl_kernel kernels[KERNEL_COUNT];
static size_t group;

static void create_kernels(void) {
    cl_program program = build_program(source, "");
#define CREATE(name, type, arrays, dimensions, statement) \
    kernels[KERNEL_##name] = clCreateKernel(program, #name "_", NULL);
    KERNELS(CREATE)
    group = strtoul(getenv("GROUP") ?: "0", NULL, 10);
}

static void set_arguments(kernel_id kernel, const operands *on) {
    const void *pointers[] = {on->a, on->b, on->c};
    for (cl_uint i = 0; i < 3; i++) set_pointer_argument(kernels[kernel], i, pointers[i]);
#define SET_SCALAR(name, type, arrays, dimensions, statement) \
    if (kernel == KERNEL_##name) check(clSetKernelArg(kernels[kernel], 3, sizeof(type), &(type){3}));
    KERNELS(SET_SCALAR)
    check(clSetKernelArg(kernels[kernel], 4, sizeof on->width, &on->width));
}

// Arguments are set only when they change, so a repeated launch is one bare call.
void peer_launch(kernel_id kernel, const operands *on) {
    static operands known[KERNEL_COUNT];
    if (!*kernels) create_kernels();
    if (memcmp(&known[kernel], on, sizeof *on) != 0) set_arguments(kernel, on);
    known[kernel] = *on;
    size_t global[] = {on->width, on->height}, local[] = {group, 1};
    check(clEnqueueNDRangeKernel(queue, kernels[kernel], 2, NULL, global,
                                 group && on->width % group == 0 ? local : NULL, 0, NULL, NULL));
}
