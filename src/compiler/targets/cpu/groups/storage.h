// Where a group keeps what outlasts a segment: on the stack while that is little, and in the workspace beyond.
#pragma once

#include "compiler/passes/local_memory.h"
#include "compiler/targets/cpu/groups/segments.h"

typedef struct {
    LLVMValueRef spare; // the workspace's
    uint64_t stack_bytes, spare_bytes, spare_item_bytes;
    value_map places; // of each value that is kept, and of each stack slot of the item
} storage;

// Builds the places at the start of the entry point, those of the local variables too.
storage reserve_storage(const segmentation *all, local_layout *locals, LLVMValueRef spare, LLVMValueRef item_count);

bool is_kept(const storage *of, LLVMValueRef value);

// These take the number of the item in its group. The first two give the load or store in `access`.
LLVMValueRef load_kept(const storage *of, LLVMValueRef value, LLVMValueRef item, LLVMValueRef *access);
void store_kept(const storage *of, LLVMValueRef value, LLVMValueRef item, LLVMValueRef contents, LLVMValueRef *access);
LLVMValueRef private_address(const storage *of, LLVMValueRef slot, LLVMValueRef item);
