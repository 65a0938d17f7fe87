#pragma once

#include "compiler/passes/passes.h"

void check_items(LLVMModuleRef module, kernel_list kernels, hd_target target);
