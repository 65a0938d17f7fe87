// Sanitizers for the CPU's code, which joins the host's only after clang has instrumented that.
#pragma once

#include "compiler/ir/ir.h"

// Before a module is optimised, so that no pass adds an access that the source does not have.
void mark_sanitized(LLVMModuleRef module);

// After it is optimised.
void instrument_addresses(LLVMModuleRef module);

// Whether it is one of UndefinedBehaviorSanitizer's functions, or a record that it keeps for a check. Only the CPU's
// pass has those.
bool belongs_to_sanitizer(LLVMValueRef global);
