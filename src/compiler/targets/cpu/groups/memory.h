// What an item's pointers point into, as far as that can be seen.
#pragma once

#include "compiler/passes/passes.h"

typedef enum {
    UNKNOWN_MEMORY,
    CONSTANT_MEMORY, // the launch block, or a const global
    GLOBAL_MEMORY,   // what an argument points to
    LOCAL_MEMORY,
    PRIVATE_MEMORY,
} memory_kind;

typedef struct {
    memory_kind kind;
    LLVMValueRef object; // if it is one particular variable, or the launch's local memory
} memory;

memory memory_of(LLVMValueRef pointer);
bool may_overlap(memory a, memory b);

bool is_plain_load(LLVMValueRef instruction);
bool is_plain_store(LLVMValueRef instruction);

// Of a load, a store or an atomic.
LLVMValueRef address_in(LLVMValueRef access);

// Whether it is a constant distance from the start of the launch block, and so can always be read.
bool is_at_fixed_offset(LLVMValueRef address);
