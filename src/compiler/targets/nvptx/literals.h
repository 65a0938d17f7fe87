#pragma once

#include "compiler/ir/ir.h"

// Moves the double constants that no instruction can hold into a table in constant memory.
void pool_literals(LLVMModuleRef module);
