// The math library leaves its unusual arguments to RARE functions, behind a branch. That would keep items from being
// vectorised or run in lockstep, so the branch is hidden in a function until the target has done those:
//
//     guard(is_needed, otherwise, arguments...) = is_needed ? rare(arguments...) : otherwise
#pragma once

#include "compiler/ir/ir.h"

// Makes straight code of each function that calls a RARE one.
void guard_rare_calls(LLVMModuleRef module);

// Lets the optimiser inline the guards.
void release_guards(LLVMModuleRef module);
