// HD_LOCAL variables. They are globals until a target gives each a place in its group's memory.
#pragma once

#include "compiler/passes/passes.h"

bool is_local_variable(LLVMValueRef value);
LLVMValueRef add_local_variable(LLVMModuleRef module, LLVMTypeRef type, const char *name);

typedef struct {
    LLVMValueRef variable;
    uint64_t offset, bytes;
    unsigned alignment;
    LLVMValueRef place; // for the target to set
} local_variable;

typedef struct {
    LIST(local_variable) variables;
    uint32_t bytes; // a multiple of HD_LOCAL_ALIGNMENT, or UINT32_MAX for that much and more
} local_layout;

// Of the variables that the kernel's item uses.
local_layout lay_out_locals(const kernel *of);

// Has the function use the places instead. What that takes is built at the builder's position, which must come after
// the places and before all uses.
void move_locals(LLVMValueRef function, const local_layout *layout);

// When no function uses them any more.
void delete_locals(LLVMModuleRef module);
