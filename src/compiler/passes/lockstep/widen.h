// Computes for all lanes of a pack with one vector instruction. The SLP vectoriser would find short runs of these by
// itself, but it takes long over a math function, and then leaves parts of it scalar.
#pragma once

#include "compiler/passes/accesses.h"

typedef struct {
    unsigned count;
    value_map *lanes;    // each one's copies of the item's values
    value_map vectors;   // those that exist whole
    bool takes_integers; // of any width, and not only where they meet floating-point numbers
} pack_values;

// Notes the vector, and its elements as the lanes' copies.
void set_vector(pack_values *pack, LLVMValueRef original, LLVMValueRef vector);

LLVMValueRef vector_of(const pack_values *pack, LLVMValueRef original); // put together from the lanes, if need be

// Whether the value's type, or that of what is loaded or stored, can be a vector's element.
bool is_lane(const pack_values *pack, LLVMValueRef value);
bool fills_lane(const pack_values *pack, const memory_access *access);

bool can_widen(const pack_values *pack, LLVMValueRef original);

// False unless the instruction is floating-point arithmetic, or other arithmetic on what is already a vector.
bool widen(pack_values *pack, LLVMValueRef original);
