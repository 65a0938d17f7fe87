#pragma once

#include "compiler/ir/ir.h"

// The code generator makes `(_Float16)(a * b)` into a * b + 0, which loses the sign of a zero. Run this after the
// optimiser.
void guard_half_products(LLVMModuleRef module);
