#pragma once

#include "compiler/ir/ir.h"

// Keeps the code generator from its wrong shortcuts for integer division. Run it after the optimiser.
void guard_divisions(LLVMModuleRef module);
