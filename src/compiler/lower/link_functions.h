#pragma once

#include "compiler/passes/passes.h"
#include "compiler/support/containers.h"

// Gives one unit's isolated kernels for a target, with the HD_FUNCTIONs that they reach in the other units.
LLVMModuleRef link_functions(container_list units, size_t unit, hd_target wanted, kernel_list *kernels);
