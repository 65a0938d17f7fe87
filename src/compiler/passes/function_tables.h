#pragma once

#include "compiler/passes/passes.h"

void resolve_function_tables(LLVMModuleRef module, kernel_list kernels);
