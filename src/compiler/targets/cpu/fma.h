#pragma once

#include "compiler/ir/ir.h"

// For a processor without fused multiply-adds, where the code generator would call the host's library. It comes after
// the optimiser, which can fold the intrinsic but not the call.
void soften_fma(LLVMModuleRef module, const char *library_path);
