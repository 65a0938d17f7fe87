#pragma once

#include "compiler/ir/ir.h"

// LLVM unrolls a loop by 8, and leaves a rolled loop for the rest, in which each turn waits for its own loads. A short
// loop, as over a sparse matrix's row, spends all its time there. This runs the rest in steps of 4, 2 and 1.
void unroll_remainders(LLVMModuleRef module, LLVMTargetMachineRef machine);
