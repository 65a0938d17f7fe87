// Calls of functions that other files define. The compile lets them through, and the link brings in their bodies.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/link_markers.h"

// Whether other files' kernels may call this definition.
bool is_shared_function(LLVMValueRef function);

// Marks each declared function that may turn out to be an HD_FUNCTION.
void defer_calls(LLVMModuleRef module);
bool is_deferred(LLVMValueRef function);
bool has_deferred_calls(LLVMModuleRef module);

// Has the users of a shared function call whichever definition the link chooses.
void yield_definition(LLVMValueRef function);

// For a deferred function that the link did not find. The complaint completes "kernel 'name' ...".
void note_absence(LLVMValueRef function, const char *complaint);
const char *complaint_of_absence(LLVMValueRef function); // NULL for any other function
