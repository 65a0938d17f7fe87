// Branches that are all but never taken, such as those to a failed assertion.
#pragma once

#include "compiler/ir/ir.h"

// Marks each two-way branch that leads to the block.
void mark_rare(LLVMBasicBlockRef block);

// The other successor of a terminator that has a rare one, or NULL.
LLVMBasicBlockRef usual_successor(LLVMValueRef terminator);

// The functions that passes/guard_rare_calls.h describes.
#define GUARD_PREFIX "hd.guard."
enum { GUARD_IS_NEEDED, GUARD_OTHERWISE, GUARD_ARGUMENTS };
enum { MOST_GUARD_LANES = 16 };
bool is_guard(LLVMValueRef function);
bool calls_guard(LLVMValueRef instruction);
const char *vector_guard_name(LLVMValueRef guard, unsigned lanes, bool is_masked); // on the CPU
