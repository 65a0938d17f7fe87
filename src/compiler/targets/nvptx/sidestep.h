#pragma once

#include "compiler/ir/ir.h"

// Rewrites what LLVM 22's code generator for PTX gets wrong. No optimiser may run afterwards.
void sidestep_generator_faults(LLVMModuleRef module);
