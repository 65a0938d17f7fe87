// Copies of an item's instructions in another function. A map leads from the item's values to their copies.
#pragma once

#include "compiler/passes/passes.h"

// A new map, for the item with these arguments.
value_map item_values(const kernel *of, LLVMValueRef block, LLVMValueRef x, LLVMValueRef y, LLVMValueRef z);

// The value itself if it has no copy, as a constant has none.
LLVMValueRef copy_of(const value_map *values, LLVMValueRef original);

// These two build at the builder's position. The second computes a pure value out of turn, with all that it needs, for
// an item that may never reach it.
LLVMValueRef copy_instruction(value_map *values, LLVMValueRef original);
LLVMValueRef evaluate(value_map *values, LLVMValueRef original);

// Flags such as `inbounds` hold only for the items that reach the instruction.
void drop_promises(LLVMValueRef instruction);

// An internal function that does what the item does now.
LLVMValueRef copy_item(const kernel *of, const char *name);
