// HD_CONSTANT variables in a kernel pass. They stay declarations until the items are made, and then become places in
// a table that the launch block points to.
#pragma once

#include "compiler/link_markers.h"
#include "compiler/passes/passes.h"

// Ends the symbol of a static one, until the host's module or the link finds it.
#define STATIC_ENDING ".static"

bool is_device_constant(LLVMValueRef global);
uint64_t constant_size(LLVMValueRef global); // 0 if its type is incomplete

// Leaves a declaration, under a name that no ordinary variable of another file has.
void detach_constant(LLVMValueRef global);
const char *symbol_of_constant(LLVMValueRef detached);
const char *source_name_of(const char *symbol);

// Completes "kernel 'name' ..." if the instruction may write to one. Otherwise NULL.
const char *complaint_about_constants(LLVMValueRef instruction);

typedef LIST(hd_variable_slot) slot_list;
slot_list lower_constants(LLVMModuleRef module, kernel_list kernels);

// Whether it is an item's launch block or its table of constants. Any item may read all of either, and none writes.
bool is_launch_data(const kernel *of, LLVMValueRef pointer);
