#pragma once

#include "compiler/passes/passes.h"

// Leaves only calls by name. What it cannot resolve stays, for check_kernels to report. It adds calls of __assert_fail.
void resolve_indirect_calls(LLVMModuleRef module, kernel_list kernels);
