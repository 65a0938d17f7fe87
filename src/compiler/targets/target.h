// What the compiler needs from a target.
#pragma once

#include "compiler/passes/passes.h"
#include "compiler/support/file.h"

typedef struct {
    LLVMModuleRef module; // holds the kernels' items, still with the host's triple
    kernel_list kernels;
    hd_target target;    // the CPU's one job serves all of its architectures
    strings options;     // the user's, for this target's code generator
    const char *prefix;  // of the files that it may write
    const char *library; // the path of the device library
} target_job;

typedef LIST(hd_image) image_list;

// Builds the entry points, optimises them and generates code. Native code goes to the bitcode file
// prefix + NATIVE_ENDING, to be linked into the host's module.
typedef image_list target(const target_job *job);

#define NATIVE_ENDING ".native.bc"

extern target *const targets[HD_FAMILY_COUNT];

target lower_for_cpu, lower_for_nvptx, lower_for_amdgpu, lower_for_spirv;

hd_image make_image(const target_job *job, hd_format format, hd_kernel_traits *traits, buffer code);

// Gives the module another triple and data layout. flatten_layout must come first where types would change size.
void retarget(LLVMModuleRef module, LLVMTargetMachineRef machine);

buffer generate_code(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType kind);
