#pragma once

#include "compiler/ir/ir.h"

// The last step before the code generator.
void guard_against_hoisting(LLVMModuleRef module);
