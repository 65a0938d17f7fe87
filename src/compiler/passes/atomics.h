// The orders and scopes of atomics and fences. Those of C are device-wide: none is shared with the running host.
#pragma once

#include "compiler/ir/ir.h"

#define GROUP_SCOPE "workgroup"

LLVMValueRef build_fence(LLVMAtomicOrdering order, const char *scope); // "" is the widest
bool is_device_wide(LLVMValueRef atomic);

// Leaves only relaxed atomics, with fences around those that had an order.
void relax_atomics(LLVMModuleRef module);

// Gives each atomic and fence the target's name of its scope.
void scope_atomics(LLVMModuleRef module, const char *device_scope, const char *group_scope);
