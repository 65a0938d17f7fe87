#pragma once

#include "compiler/passes/passes.h"

void lower_messages(LLVMModuleRef module, kernel_list kernels);
