#pragma once

#include "compiler/passes/passes.h"

// Leaves the kernels, the shared functions and what they reach: all that the link may need. The marks stay, so
// find_kernels works on the result. isolate_kernels then leaves only what the kernels reach.
void drop_host_program(LLVMModuleRef module, kernel_list kernels);
