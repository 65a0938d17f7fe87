// printf and assert in kernels.
#pragma once

#include "compiler/passes/passes.h"

// Before the device library is linked.
void lower_messages(LLVMModuleRef module, kernel_list kernels);

// Straight after make_items. It adds calls of markers.
void finish_messages(LLVMModuleRef module, kernel_list kernels);
