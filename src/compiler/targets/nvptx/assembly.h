#pragma once

#include "compiler/passes/passes.h"

unsigned adopt_ptx(LLVMModuleRef module, const hd_architecture *architecture);
