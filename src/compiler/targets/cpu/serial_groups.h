// A group's code for debuggers and sanitizers, which must see each variable where C would have it: on the stack.
#pragma once

#include "compiler/passes/passes.h"

// Turns the item into void group(block, x, y, z, workspace), which runs the group of that index, and sets the traits'
// sizes. Where only some items reach a barrier, it says so in the workspace.
LLVMValueRef build_serial_group(const kernel *of, hd_kernel_traits *traits);
