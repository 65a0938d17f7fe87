// Arithmetic on integers of any width, in those of 8, 16, 32 and 64 bits.
#pragma once

#include "compiler/ir/ir.h"

// Its limbs, from the least significant. Several have 64 bits each. Bits above `bits` are zero.
typedef struct {
    LLVMValueRef *limbs;
    unsigned bits;
} integer;

bool is_legal_width(unsigned bits);
unsigned limb_count(unsigned bits);
LLVMTypeRef limb_type(unsigned bits);

integer integer_constant(LLVMValueRef constant);
integer integer_from(LLVMValueRef legal); // also from an i1
integer integer_resize(integer x, unsigned bits, bool is_signed);

// In one legal integer, which is no narrower. It must have one limb.
LLVMValueRef integer_value(integer x, bool is_signed);

// A division's operands must have one limb.
integer integer_operate(LLVMOpcode opcode, integer a, integer b);
LLVMValueRef integer_compare(integer a, LLVMIntPredicate predicate, integer b); // an i1

// "ctpop", "ctlz" or "cttz"; the last two give the width for zero.
integer integer_count_bits(const char *operation, integer x);

// Each touches the bytes of the integer and no others, in aligned pieces.
integer integer_load(LLVMValueRef address, unsigned bits, unsigned alignment, bool is_volatile);
void integer_store(integer x, LLVMValueRef address, unsigned alignment, bool is_volatile);
