// A function's blocks, and the ways between them.
#pragma once

#include "compiler/ir/ir.h"

typedef LIST(LLVMBasicBlockRef) block_list;

// Once for each edge.
block_list successors_of(LLVMBasicBlockRef block);

// Moves what comes before the instruction into a new block, which takes over the old one's predecessors and goes on
// to it. Gives the new one.
LLVMBasicBlockRef split_before(LLVMValueRef instruction);

#define FOR_EACH_PHI(phi, block) \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
LLVMValueRef first_after_phis(LLVMBasicBlockRef block);
LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from); // one of its predecessors

// True of every function that has a loop: some branch leads to a block that stands no later.
bool branches_back(LLVMValueRef function);

// Erases the block's terminator, and moves the builder there.
void reopen(LLVMBasicBlockRef block);

// Moves the builder before the function's first instruction that is not a stack slot.
void move_to_start(LLVMValueRef function);

bool is_call_of(LLVMValueRef instruction, const char *name);
value_list calls_in(LLVMValueRef function, const char *name); // a copy, so they may be erased

// With no target, and on that function alone.
void run_function_passes(LLVMValueRef function, const char *passes);
