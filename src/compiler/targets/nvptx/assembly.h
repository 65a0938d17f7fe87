#pragma once

#include "compiler/passes/passes.h"

// Makes inline assembly into PTX, and refuses any of it, or any intrinsic, that the architecture lacks. Gives the
// lowest version of PTX that serves, times ten.
unsigned adopt_ptx(LLVMModuleRef module, const hd_architecture *architecture);
