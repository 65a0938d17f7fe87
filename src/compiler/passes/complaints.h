// What not every device can do. A complaint completes "kernel 'name' ...", and ends with the cure.
#pragma once

#include "compiler/passes/passes.h"

// NULL if there is none. It does not look at constants, or into the function that is called.
const char *complaint_about(LLVMValueRef instruction, hd_family_id family);

// For a pass that finds a fault, but does not know the chain of calls.
void leave_complaint(LLVMValueRef instruction, const char *complaint);

// Such as _mm_add_ps, which <immintrin.h> defines in plain C.
bool is_x86_wrapper(LLVMValueRef function);
