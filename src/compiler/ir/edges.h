// Control flow as data: for code without loops, whether each edge is taken.
#pragma once

#include "compiler/ir/flow.h"

typedef struct {
    LLVMBasicBlockRef from, to;
    LLVMValueRef is_taken;
} edge;
typedef LIST(edge) edge_list;

// These two build at the builder's position. `runs` says whether the branch is reached.
void note_edges(edge_list *edges, LLVMValueRef branch, LLVMValueRef runs);

// With `from` NULL, by any edge. A block without edges is the first, and always entered.
LLVMValueRef is_entered(edge_list edges, LLVMBasicBlockRef from, LLVMBasicBlockRef to);

bool is_among(block_list blocks, LLVMBasicBlockRef block);

// Whether all its predecessors are among those.
bool comes_after(block_list earlier, LLVMBasicBlockRef block);
