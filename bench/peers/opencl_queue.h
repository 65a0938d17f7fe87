// The first OpenCL device, with buffers of unified shared memory.
#pragma once

#include "peer.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

extern cl_command_queue queue;

void check(cl_int result);
cl_program build_program(const char *source, const char *options);
void set_pointer_argument(cl_kernel kernel, cl_uint index, const void *pointer);
