// Refuses what not every device can do, at the user's line. It sees the same code for each target, so a build for the
// CPU alone finds what a GPU would refuse.
#pragma once

#include "compiler/passes/passes.h"

// On the code as it was written, so that no verdict depends on the optimiser.
void check_kernels(LLVMModuleRef module, kernel_list kernels, hd_target target);

// Again after make_items, for what could not be inlined.
void check_items(LLVMModuleRef module, kernel_list kernels, hd_target target);

// For a target that finds fault with a call of its own assembly or intrinsics. `complaint` completes "kernel 'name'
// ...". It does not return.
_Noreturn void refuse_target_code(LLVMValueRef call, const char *complaint);
