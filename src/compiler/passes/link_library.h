// The device library, src/device/, as kernels see it. `library` comes from read_library.
#pragma once

#include "compiler/ir/ir.h"
#include "image/architectures.h"

// Turns each intrinsic that stands for a function of the library into a call of it. This must come before any of LLVM's
// passes, which would fold such a call through the host's library.
void route_math(LLVMModuleRef module, LLVMModuleRef library, hd_target target);

// Replaces an instruction or an intrinsic by calls of a function of the library, one for each lane. The function's last
// parameters may be pointers, which take the last fields of a struct.
void replace_by_calls(LLVMValueRef original, LLVMValueRef supplied);

// Links the functions that the module calls, and consumes the library.
void link_library(LLVMModuleRef module, LLVMModuleRef library);

// The function of the library that has that name in double, in the precision of the type's lanes. May be NULL.
LLVMValueRef library_function(LLVMModuleRef library, const char *name, LLVMTypeRef type);
