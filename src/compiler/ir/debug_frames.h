// Debug information for code that the compiler writes.
#pragma once

#include "compiler/ir/ir.h"

#include <llvm-c/DebugInfo.h>

LLVMMetadataRef location_at(unsigned line, LLVMMetadataRef scope);

// Whether it is in the subprogram, or in what was inlined there.
bool belongs_to(LLVMMetadataRef location, LLVMMetadataRef subprogram);

// Gives a function that the compiler wrote a subprogram, at the model's line.
LLVMMetadataRef add_frame(LLVMValueRef function, LLVMMetadataRef model);

// Also locates its code. What was copied from the model counts as inlined, and the rest stands at that line.
void describe_like(LLVMValueRef function, LLVMMetadataRef model);

// For such a function once it is optimised: has a breakpoint stop in each copy that was made of a loop.
void tell_copies_apart(LLVMValueRef function);

// Makes a function's locations valid after passes that ignore them: the builder may have left another function's, and
// a call needs one.
void settle_locations(LLVMValueRef function);

// Has a debugger find a global's variable in this stack slot of the function.
void declare_moved_global(LLVMValueRef global, LLVMValueRef slot);

// Has a debugger show a stack slot of `count` 64-bit numbers under that name.
void declare_numbers(const char *name, LLVMValueRef slot, unsigned count);

// Leaves the tables to the assembler, which gets only directives that name lines.
void keep_line_directives(LLVMModuleRef module);
