// Constants as the bytes that they occupy, by their module's data layout.
#pragma once

#include "compiler/ir/ir.h"

// Eight bytes that hold the address of a global, plus a distance.
typedef struct {
    uint64_t offset;
    LLVMValueRef global;
    int64_t distance;
} stored_address;

typedef struct {
    char *bytes; // zero where an address belongs
    uint64_t size;
    LIST(stored_address) addresses; // by offset
} constant_bytes;

constant_bytes bytes_of_global(LLVMValueRef global);

// Bits `from` and up of an integer constant of any width.
uint64_t constant_bits(LLVMValueRef integer, unsigned from);
