// Calls, and the functions that they may go to.
#pragma once

#include "compiler/ir/ir.h"

// Whether the function takes what the call passes, and returns what it expects.
bool fits_call(LLVMValueRef function, LLVMValueRef call);

// Whether it is a call through a pointer, or one by name but with another type than the function's.
bool is_indirect_call(LLVMValueRef instruction);

void copy_call_attributes(LLVMValueRef to_call, LLVMValueRef from_call, LLVMAttributeIndex place);
void add_call_attribute(LLVMValueRef call, const char *name);

// The inline assembly that an instruction calls, or NULL.
LLVMValueRef assembly_of(LLVMValueRef instruction);
char *assembly_text(LLVMValueRef assembly);
char *assembly_constraints(LLVMValueRef assembly);

// Whether the call's result depends on its arguments alone, and is all that it gives.
bool touches_no_memory(LLVMValueRef call);

// Calls `visit` once for the function, and for each that reaches it through calls by name.
void visit_callers(LLVMValueRef function, value_map *visited, void (*visit)(LLVMValueRef function));
