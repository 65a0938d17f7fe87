// How an item's values and addresses change from one item to the next in dimension 0.
#pragma once

#include "compiler/passes/passes.h"

typedef struct {
    bool is_linear; // it grows by `stride` with each item; 0 if it is the same for a whole row
    int64_t stride;
    bool may_wrap; // it went through 32 bits, so the stride is only likely: code that relies on it must check
    bool is_pure;  // it follows from the launch block and the indices, and can be computed for any item without harm
} progression;

typedef struct {
    LLVMValueRef instruction; // a plain load or store
    bool is_store;
    uint64_t bytes;
    LLVMValueRef base; // its address, less a constant
    int64_t offset;    // that constant
    progression of_base;
} memory_access;

typedef struct {
    const kernel *of;
    LIST(memory_access) accesses; // in the order of the code; reads of the launch block are left out
    bool has_other_effects;       // stack arrays, atomics, volatile accesses, block copies or calls
    bool has_loops_or_calls;
    uint32_t cost, varying_cost; // the second without what is the same for a whole row
    value_map known;
} item_analysis;

item_analysis *analyze_item(const kernel *of);
void analyze_block(item_analysis *analysis, LLVMBasicBlockRef block); // adds it, for an analysis of part of an item
progression progression_of(item_analysis *analysis, LLVMValueRef value);
bool varies(item_analysis *analysis, LLVMValueRef value); // along a row

// The pointer that an address was derived from.
LLVMValueRef array_of(LLVMValueRef address);

bool is_contiguous(const memory_access *access);

// LLVM gathers strided accesses into interleaved groups, and in a loop marked parallel it moves them past the same
// item's other accesses without asking whether they alias. True where that could matter.
bool order_may_be_lost(const item_analysis *analysis);
