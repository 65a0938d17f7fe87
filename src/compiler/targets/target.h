// What the compiler needs from a target.
#pragma once

#include "compiler/passes/passes.h"

typedef struct {
    LLVMModuleRef module; // holds the kernels' items, still with the host's triple
    kernel_list kernels;
    const hd_architecture *architecture; // NULL for the CPU
    const char *prefix;                  // of the files that it may write
} target_job;

typedef LIST(hd_image) image_list;

// Builds the entry points, optimises them and generates code. Native code goes to the bitcode file
// prefix + NATIVE_ENDING, to be linked into the host's module.
typedef image_list target(const target_job *job);

#define NATIVE_ENDING ".native.bc"

extern target *const targets[HD_FAMILY_COUNT];

target lower_for_cpu, lower_for_nvptx;
