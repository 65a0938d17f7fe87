#pragma once

#include "compiler/ir/ir.h"

// Leaves _Float16 as a format of storage alone, with the same results: its arithmetic is done in float. Without
// `has_conversions`, the steps between the two are spelled with integers.
void soften_halves(LLVMModuleRef module, bool has_conversions);
