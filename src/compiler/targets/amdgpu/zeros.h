#pragma once

#include "compiler/ir/ir.h"

// The code generator loses the sign of a zero in two ways: it makes `(_Float16)(a * b)` into a * b + 0, and 0 - x into
// -x. Run this after the optimiser.
void guard_signs_of_zeros(LLVMModuleRef module);
