// Branches that are all but never taken, such as those to a failed assertion.
#pragma once

#include "compiler/ir/ir.h"

// Marks each two-way branch that leads to the block.
void mark_rare(LLVMBasicBlockRef block);

// The other successor of a terminator that has a rare one, or NULL.
LLVMBasicBlockRef usual_successor(LLVMValueRef terminator);
