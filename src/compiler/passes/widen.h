// Computes for all lanes of a pack with one vector instruction. The SLP vectoriser would find short runs of these by
// itself, but it takes long over a math function, and then leaves parts of it scalar.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    unsigned count;
    value_map *lanes;  // each one's copies of the item's values
    value_map vectors; // those that exist whole
} pack_values;

// Notes the vector, and its elements as the lanes' copies.
void set_vector(pack_values *pack, LLVMValueRef original, LLVMValueRef vector);

// False unless the instruction is floating-point arithmetic, or other arithmetic on what is already a vector.
bool widen(pack_values *pack, LLVMValueRef original);

bool is_real(LLVMTypeRef type); // float or double
